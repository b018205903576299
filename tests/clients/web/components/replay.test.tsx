import { answers, sent } from "./page";
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { cleanup, render, screen, waitFor } from "@testing-library/preact";
import { server } from "../../../../clients/web/net/connection";
import { leadChanges, standingsAt } from "../../../../clients/web/replay/order";
import { type MatchRecord, readRecord } from "../../../../clients/web/replay/record";
import { Replay } from "../../../../clients/web/replay/replay";
import { ReplayScreen } from "../../../../clients/web/replay/screen";
import { hue } from "../../../../clients/web/ui/colours";
import { DEALT, row, said, texts } from "./races";

server.start();
afterEach(cleanup);

const PLAYERS = ["p0", "p1", "p2", "p3", "ada0", "p5"];
const drawn = (seat: number, at: number) => ({ type: "moved", at, seat, moves: ["s-w"] });

function recordOf(...events: object[]) {
  const standings = PLAYERS.map((player, seat) =>
    row(player, { place: seat + 1, status: "timed_out", goal: undefined, penalty: undefined }),
  );
  const lines = [
    { match: "K7QM3X" },
    { type: "created", seed: DEALT.seed, settings: { goal: 26 }, par: null },
    ...PLAYERS.map((player, seat) => ({ type: "joined", seat, player, kind: "person" })),
    { type: "started", at: 0 },
    ...events,
    { type: "finished", at: 9000, standings },
  ];
  return readRecord(lines.map((line) => JSON.stringify(line)).join("\n"));
}

// As on a phone, which has four boards a page.
Object.assign(globalThis, { matchMedia: (query: string) => ({ matches: query.includes("900") }) });

const open = (record: MatchRecord, query: string) =>
  new Replay(record, true, new URLSearchParams(query), new AbortController().signal);
const boards = ({ exhibits }: Replay) => exhibits.map(({ row }) => `${row.player}:${row.moves}`);

test("a link gives that very board and page, also among moves of one millisecond", () => {
  const record = recordOf(...[0, 0, 1001, 1001, 1001].map((at) => drawn(5, at)));
  const replay = open(record, "t=9&from=6");
  for (let moves = 5; moves >= 0; moves--) {
    do replay.playback.step(-1);
    while (boards(replay)[1] !== `p5:${moves}`);
    const again = open(record, replay.address().split("?")[1]);
    assert.deepEqual(boards(again), ["ada0:0", `p5:${moves}`]);
  }
  replay.choice.follow(true);
  assert.ok(open(record, replay.address().split("?")[1]).choice.following);
});

test("an address that is out of range or no number shows the nearest moment", () => {
  const record = recordOf(drawn(5, 10));
  assert.deepEqual(boards(open(record, "t=1e9&from=99&player=nobody")), ["ada0:0", "p5:1"]);
  assert.equal(open(record, "t=x&back=x&from=-3").playback.at.value, 0);
});

test("a replay follows a way back, and passes over events that move no card", () => {
  const help = [{ type: "hints_allowed" }, { type: "helped", at: 4, seat: 0 }];
  const back = { type: "rewound", at: 5, seat: 0, gestures: 2 };
  const record = recordOf(drawn(0, 1), drawn(0, 2), drawn(0, 3), ...help, back);
  const stockAt = (t: number) => open(record, `t=${t}`).exhibits[0].board.stock;
  assert.deepEqual([0.004, 0.005].map(stockAt), [36, 38]);
});

test("one's own review and board come first, with its score and the solver's words", async () => {
  await server.ask("ping", {});
  const coaching = { mistake: null, costly: [], says: [said("Nothing was found.")] };
  const figures = { moves: 0, wasted: 0, undos: 0, pace: [], pauses: [], rescue: null };
  answers.review = ({ player: asked }) => ({
    review: {
      players: PLAYERS.map((player) => {
        return { player, ...figures, score: 72, coaching: player === asked ? coaching : null };
      }),
    },
  });
  render(<ReplayScreen record={recordOf()} isStored query={new URLSearchParams("review")} />);
  await screen.findByText("Nothing was found.");
  assert.deepEqual(texts(".tile bdi"), ["ada0", "p5"]);
  screen.getByRole("button", { name: "Next boards" }).click();
  await waitFor(() => assert.deepEqual(texts(".review h3 bdi"), ["ada0", "p0", "p1", "p2", "p3"]));
  assert.equal(texts(".play-score")[0], "Play: 72 of 100");
});

test("places go by the share of one's goal, and finishers keep the server's order", () => {
  const run = (standing: Standing, ...pace: Pace) => {
    const steps = pace.map(([at]): Step => [at, ""]);
    return { standing, steps, times: [], pace: [[0, 1], ...pace] };
  };
  const done = { status: "finished" };
  const runs = [
    run(row("careful", { ...done, goal: 10 }), [100, 5], [900, 10]),
    run(row("hasty", { ...done, goal: 40, place: 2, penalty: 5000 }), [200, 12], [500, 40]),
  ];
  const record = { runs, duration: 1000 } as MatchRecord;
  const leaderAt = (at: number) => standingsAt(record, at)[0].player;
  assert.deepEqual([300, 600, 950].map(leaderAt), ["careful", "hasty", "careful"]);
  const changes = leadChanges(record).map(({ player, at }) => `${player} ${at}`);
  assert.deepEqual(changes, ["careful 100", "hasty 500", "careful 900"]);
});

const paused = new URLSearchParams("t=0");

test("a file's challenge keeps the way that its race was won", async () => {
  const record = { ...recordOf(drawn(0, 1)), rules: { goal: 26, rank_by: "moves" as const } };
  answers.keep = () => ({ match: "KEPT22" });
  render(<ReplayScreen record={record} isStored={false} mayChallenge query={paused} />);
  screen.getByRole("button", { name: "Challenge a friend" }).click();
  await waitFor(() => assert.ok(location.pathname.endsWith("/c/KEPT22")));
  assert.equal(sent.find(({ type }) => type === "keep")?.rank_by, "moves");
});

test("a race's players have colours of their own, in whatever order they are shown", () => {
  const usual = PLAYERS.map(hue);
  assert.ok(new Set(usual).size < PLAYERS.length, "two of them must share their usual colour");
  const record = recordOf();
  function coloursWith(runs: MatchRecord["runs"]) {
    render(<ReplayScreen record={{ ...record, runs }} isStored mayChallenge query={paused} />);
    const colours = PLAYERS.map(hue);
    cleanup();
    return colours;
  }
  const colours = coloursWith(record.runs);
  assert.equal(new Set(colours).size, PLAYERS.length);
  assert.deepEqual(coloursWith([...record.runs].reverse()), colours);
  assert.deepEqual(PLAYERS.map(hue), usual);
});
