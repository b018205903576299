import { answers, push, sent } from "./page";
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { cleanup, render, waitFor } from "@testing-library/preact";
import { server } from "../../../../clients/web/net/connection";
import { direct, openingShot } from "../../../../clients/web/overlay/director";
import { Overlay } from "../../../../clients/web/overlay/page";
import { Programme } from "../../../../clients/web/overlay/programme";
import { SOURCES } from "../../../../clients/web/overlay/sources";
import { row, said, texts, watched } from "./races";

server.start();
afterEach(cleanup);

test("the director cuts to fights, a new leader and the finish, and never too soon", () => {
  // Seconds, the cards home of a to g, and the shot that is then on.
  const script: [number, number[], string][] = [
    [4, [9, 1, 1, 1, 1, 1, 1], "field 0"],
    [8, [20, 14, 9, 8, 3, 1, 1], "fight cd"],
    [10, [20, 21, 9, 8, 3, 1, 1], "fight cd"],
    [13, [20, 21, 9, 8, 3, 1, 1], "lead ba"],
    [19, [21, 21, 9, 8, 3, 1, 1], "lead ba"],
    [25, [21, 22, 9, 8, 3, 1, 1], "field 1"],
    [33, [21, 22, 9, 8, 3, 1, 1], "fight ba"],
    [38, [30, 47, 9, 8, 3, 1, 1], "finish ba"],
    [50, [30, 47, 9, 8, 3, 1, 1], "field 2"],
    [58, [30, 52, 9, 8, 3, 1, 1], "fight cd"],
  ];
  let shot = openingShot(0);
  for (const [seconds, homes, expected] of script) {
    const players = homes
      .map((home, i) => row("abcdefg"[i], { home, goal: 52, status: home < 52 ? "racing" : "" }))
      .sort((a, b) => b.home - a.home);
    shot = direct(shot, { players, total: 7 }, seconds * 1000);
    assert.equal(`${shot.kind} ${shot.players.join("") || shot.page}`, expected);
  }
});

test("between races an overlay asks for its party again only when that is outdated", async () => {
  let title = "Friday";
  answers.party = () => ({ title, match: null, matches: [] });
  const source = SOURCES.party("K7QM3X");
  const shown = async () => (await source.read(() => true)).title;
  await server.ask("ping", {});
  assert.equal(await shown(), "Friday");
  title = "Sunday";
  assert.equal(await shown(), "Friday");
  push({ type: "outdated", subscription: sent.at(-1)?.subscription });
  assert.equal(await shown(), "Sunday");
});

test("the big screen follows the racing, holds and labels a result, and ends on the champion", async () => {
  const heat = (match: string, name: string, players: string[]) => ({
    ...{ match, name: said(name), players, order: [], advanced: [], results: {} },
    ...{ status: "waiting", over: false, starts_at: null, outcome: null },
  });
  const heats = [heat("ONE", "Semi-final 1", ["a", "b"]), heat("TWO", "Semi-final 2", ["c", "d"])];
  const cup = {
    ...{ title: "Cup", phase: "running", watch: "TWO", rounds: [heats], standings: [row("a")] },
    ...{ entrants: [..."abcd"].map((x) => row(x, { status: "in" })), now: 0, outcome: null },
    ...{ settings: { spectator_delay: 0 }, stage: said("Waiting"), round_names: [] },
  };
  const verdict = (text: string) => ({
    headline: said(text),
    reasons: [],
    winners: [],
    winning_teams: [],
  });
  answers.tournament = () => cup;
  answers.look = answers.watch = ({ match }) =>
    watched(`${match}`, heats.find((x) => x.match === match)?.players.map((x) => row(x)) ?? []);
  const programme = new Programme(SOURCES.t("CUP"));
  async function change(...changes: [object, object][]) {
    for (const [what, how] of changes) Object.assign(what, how);
    push({ type: "tournament_changed", tournament: "CUP" });
    await server.ask("ping", {});
    await programme.check();
  }
  async function wait(seconds: number) {
    programme.now.value = server.now() + seconds * 1000;
    await programme.check();
  }
  const shows = (selector: string, ...expected: string[]) =>
    waitFor(() => assert.deepEqual(texts(selector), expected));
  const finish = (match: string) =>
    push({ type: "finished", match, started: true, standings: [], outcome: verdict("A tie") });
  const ended = (text: string) => ({ over: true, status: "raced", outcome: verdict(text) });

  render(<Overlay programme={programme} isBig lines={10} />);
  await programme.check();
  await shows(".scores h2", "Still in");
  assert.ok(!sent.some(({ type }) => type === "watch"), "a lobby may be a no-show's");

  const racing = { status: "racing", starts_at: 1 };
  await change([heats[0], racing], [heats[1], racing], [cup, { watch: "ONE" }]);
  await shows(".tile bdi", "a", "b");

  finish("ONE");
  await wait(0);
  await change([heats[0], ended("A goes through")], [cup, { watch: "TWO" }]);
  await wait(7);
  await shows(".headline > *", "Semi-final 1", "A goes through");
  await shows(".scores h2", "Semi-final 1: results");
  await wait(9);
  await shows(".tile bdi", "c", "d");

  finish("TWO");
  const over = { phase: "finished", watch: null, outcome: verdict("A is the champion") };
  await change([heats[1], ended("C goes through")], [cup, over]);
  await wait(13);
  await shows(".headline h2", "A is the champion");
  await shows(".scores h2", "Final places");
});
