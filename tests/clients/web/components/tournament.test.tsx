import { answers, cutConnection, push, sent } from "./page";
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { act, cleanup, fireEvent, render, screen, waitFor } from "@testing-library/preact";
import { pause } from "../../../../clients/web/base/timers";
import { server } from "../../../../clients/web/net/connection";
import type { Match } from "../../../../clients/web/net/match";
import { directions } from "../../../../clients/web/net/tournaments";
import { useHeat } from "../../../../clients/web/tournament/heat";
import { TournamentPage } from "../../../../clients/web/tournament/page";
import { Summons } from "../../../../clients/web/tournament/summons";
import { Dialogs } from "../../../../clients/web/ui/dialog";
import { go, visit } from "../../../../clients/web/ui/router";

server.start();
afterEach(() => {
  act(() => go("./"));
  cleanup();
  directions.value = {};
});

const tournament = "CUP123";
const said = (text: string) => ({ key: "new", text, values: {} });
const entrant = (name: string, status = "in", result = "In") => ({
  ...{ player: `${name.toLowerCase()}0`, name, level: null, seed: 1, status },
  result: said(result),
});
const settings = {
  goal: 104,
  time_limit: 1200,
  grace: null,
  undo: "free",
  countdown: 5,
  rank_by: "time",
};
const SIGN_UP = {
  ...{ tournament, title: "Cup", owner: "ada0", owner_name: "Ada", phase: "signup", version: 1 },
  ...{ starts_at: null, heat_size: 2, advance: 1, pause: 60, settings, match: null, watch: null },
  ...{ entrants: [entrant("Ada")], rounds: [], round_names: [], standings: [], outcome: null },
  ...{ format: said("A knockout."), stage: said("It is open."), standing: said("You are in.") },
  ...{ may: ["withdraw", "edit_tournament", "cancel_tournament"], may_for: {} },
};

async function open(changes = {}) {
  answers.tournament = () => ({ ...SIGN_UP, ...changes });
  render([<TournamentPage {...visit.value} param={tournament} />, <Dialogs />]);
  await screen.findByText("A knockout.");
}

function change(changes: object) {
  answers.tournament = () => ({ ...SIGN_UP, version: 2, ...changes });
  push({ type: "tournament_changed", tournament, version: 2, match: null });
}

test("a sign-up takes no focus, and has no status read out again", async () => {
  await open();
  const [button, status] = [
    screen.getByText("Withdraw").parentElement,
    screen.getByText("You are in."),
  ];
  button?.focus();
  const changes: unknown[] = [];
  const watched = { childList: true, characterData: true, subtree: true };
  new MutationObserver((each) => changes.push(each)).observe(status, watched);
  change({ entrants: [entrant("Ada"), entrant("Bea")], may: [...SIGN_UP.may, "start_tournament"] });
  await screen.findByText("Entrants: 2");
  assert.ok(document.activeElement === button && status.isConnected);
  assert.equal(changes.length, 0);
});

test("a far start reads as a date, and the page shows an outage", async () => {
  await open({ starts_at: new Date(2099, 2, 14, 12).getTime() });
  screen.getByText("Mar 14, 2099");
  assert.ok(!screen.queryByRole("timer"));
  act(cutConnection);
  screen.getByText("Reconnecting…");
  await waitFor(() => assert.ok(server.online));
});

test("an edit sends only what was changed, and its dialog goes at the start", async () => {
  await open({ starts_at: Date.now() + 61_234 });
  const edit = () => fireEvent.click(screen.getByText("Change time or settings"));
  edit();
  fireEvent.input(await screen.findByLabelText("Title"), { target: { value: "Plate" } });
  fireEvent.submit(screen.getByLabelText("Title").closest("form") as Element);
  await waitFor(() => assert.ok(!screen.queryByLabelText("Title")));
  const { id, key, ...fields } = sent.find(({ type }) => type === "edit_tournament") ?? {};
  assert.deepEqual(fields, { type: "edit_tournament", tournament, title: "Plate" });
  edit();
  await screen.findByLabelText("Title");
  change({ phase: "running", may: [] });
  await waitFor(() => assert.ok(!screen.queryByLabelText("Title")));
  assert.ok(!screen.queryByText("Change time or settings"));
});

test("a removed finalist is not called the champion", async () => {
  const entrants = [entrant("Ada", "removed", "Removed"), entrant("Bea", "in", "By walkover")];
  const outcome = { winners: ["bea0"], headline: said("Bea has a walkover"), reasons: [] };
  const final = {
    ...{ match: null, players: ["ada0", "bea0"], order: [], advanced: ["bea0"], over: true },
    ...{ name: said("Final"), status: "walkover", may: [], outcome },
    results: { ada0: said("Removed"), bea0: said("By walkover") },
  };
  const bracket = { rounds: [[final]], round_names: [said("Final")], entrants };
  await open({ phase: "finished", may: [], standing: said("You are out."), outcome, ...bracket });
  for (const text of ["You are out.", "Bea has a walkover", "Walkover"]) screen.getByText(text);
  assert.equal(document.querySelector(".plaque b")?.textContent, "Bea");
});

/** Be at a heat of one tournament while a heat of another opens, with no time left to wait. */
async function calledFrom(phase: string, match: string) {
  answers.tournaments = () => ({ tournaments: [] });
  answers.look = () => ({ phase: "lobby", players: [], seated: false, starts_at: null });
  const here = { state: { phase }, entered: true, seated: true } as Match;
  function Heat() {
    useHeat(here);
    return null;
  }
  go("m/FIRST1");
  render([<Heat />, <Summons />]);
  const due = { type: "tournament_changed", starts_by: Date.now() + 1000 };
  push({ ...due, tournament, title: "Cup", match: "FIRST1" });
  push({ ...due, tournament: "PLATE1", title: "Plate", match });
}

for (const phase of ["lobby", "racing"])
  test(`a second tournament gives a banner, and takes nobody from a heat (${phase})`, async () => {
    await calledFrom(phase, "OTHER1");
    await screen.findByText("Plate");
    await pause(50);
    assert.equal(screen.getByText("Go to my heat").closest("a")?.getAttribute("href"), "m/OTHER1");
    assert.equal(location.pathname, "/m/FIRST1");
  });

test("a player who reads their results is taken at the last call", async () => {
  await calledFrom("finished", "OTHER2");
  await waitFor(() => assert.equal(location.pathname, "/m/OTHER2"));
});

test("a heat that waits past its break is not said to be under way", async () => {
  answers.tournaments = () => ({ tournaments: [] });
  answers.look = () => ({ phase: "lobby", players: [], seated: true, starts_at: null });
  render(<Summons />);
  push({ type: "tournament_changed", tournament, title: "Cup", match: "OTHER3", starts_by: 1 });
  const call = await screen.findByText("Cup");
  assert.equal(call.closest("p")?.textContent, "Cup");
});
