import { answers, push, sent, storeElsewhere } from "./page";
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { act, cleanup, fireEvent, render, screen, waitFor } from "@testing-library/preact";
import type { ComponentType } from "preact";
import { recall, remember } from "../../../../clients/web/base/storage";
import { ChallengePage } from "../../../../clients/web/club/challenge";
import { DailyPage } from "../../../../clients/web/club/daily";
import { Devices } from "../../../../clients/web/club/devices";
import { LeaderboardPage } from "../../../../clients/web/club/leaderboard";
import { linkDevices } from "../../../../clients/web/club/linking";
import { SeriesPage } from "../../../../clients/web/club/series";
import { changePlayer, Unlinked } from "../../../../clients/web/club/unlinked";
import { server } from "../../../../clients/web/net/connection";
import { Dialogs } from "../../../../clients/web/ui/dialog";
import { go, type Visit, visit } from "../../../../clients/web/ui/router";

remember("name", "Ada");
server.start();
afterEach(() => {
  act(() => go("./"));
  cleanup();
});

const said = (text: string) => ({ key: "new", text, values: {} });
const press = async (name: string) => fireEvent.click(await screen.findByRole("button", { name }));
const wasSent = (request: string) => sent.some(({ type }) => type === request);
const cells = () => screen.getAllByRole("row").map((row) => row.textContent);
const open = (Page: ComponentType<Visit>) => render(<Page {...visit.value} param="K7QM3X" />);
const attempt = (name: string, place: number, reached: number) => ({
  ...{ player: `${name.toLowerCase()}0`, name, place, reached, kind: "person", penalty: 0 },
  ...{ home: 9, moves: 20, time: null, streak: 1, original: false },
});
const rows = [attempt("Sid", 1, 61_200), attempt("Bea", 2, 61_900), attempt("Ada", 2, 61_900)];
const RANKING = {
  total: 3,
  rows,
  you: rows[2],
  attempt: null,
  order: said("The quicker is ahead."),
  trust: said("It runs on trust."),
};
const DAILY = { ...RANKING, day: "2027-01-08", today: "2027-01-08", ends_at: 0, played: true };
Object.assign(answers, {
  archive: () => ({ total: 0, days: [] }),
  look: () => ({ match: "K7QM3X", phase: "finished" }),
});

test("the daily board shows shared places, and the time that breaks a tie", async () => {
  answers.daily = () => DAILY;
  open(DailyPage);
  await screen.findByText("You share 2nd of 3, with 9 cards home in 20 moves.");
  screen.getByText("The quicker is ahead.");
  screen.getByText("It runs on trust.");
  assert.deepEqual(cells().slice(1, 3), ["1Sid9 homein 1:01.200201", "2Bea9 homein 1:01.900201"]);
});

test("an attempt with no moves has no time", async () => {
  const idle = { ...attempt("Ada", 1, 0), home: 1, moves: 0 };
  answers.daily = () => ({ ...DAILY, total: 1, rows: [idle], you: idle });
  open(DailyPage);
  await screen.findByText("1 home");
  assert.equal(screen.queryByText(/^in 0:00/), null);
});

for (const [name, Page] of Object.entries({ daily: DailyPage, challenge: ChallengePage }))
  test(`the ${name} page leads back to the attempt that counts, and offers no other`, async () => {
    answers[name] = () => ({
      ...DAILY,
      goal: 104,
      has_ghosts: true,
      rank_by: "time",
      you: null,
      attempt: "FIRST1",
    });
    open(Page);
    const way = await screen.findByRole("link", { name: "Back to your attempt" });
    assert.equal(way.getAttribute("href"), "m/FIRST1");
    assert.ok(!screen.queryByRole("button", { name: /^(Play|Race)/ }));
  });

test("a series that its party has left behind has the server's headline and reasons", async () => {
  const table = [{ ...rows[0], points: 4, places: [1, null] }];
  const outcome = { headline: said("Sid wins it"), reasons: [said("Race 2 gave no points.")] };
  answers.series = () => ({ series: "K7QM3X", finished: true, matches: ["A"], table, outcome });
  answers.party = () => ({ party: "K7QM3X", series: "LATER1" });
  open(SeriesPage);
  await screen.findByRole("heading", { name: "Sid wins it" });
  screen.getByText("Race 2 gave no points.");
  assert.equal(cells()[1], "1Sid1st–4");
});

test("the leaderboard says whom it lists, and why the player is not on it", async () => {
  answers.leaderboard = () => ({ total: 0, rows: [], you: null });
  answers.profile = () => ({ rating: 1540, provisional: true });
  open(LeaderboardPage);
  await screen.findByText(/Your rating of 1540 is still provisional/);
  screen.getByText(/has settled, which takes about twenty ranked races/);
});

test("a list's range is that of the rows shown, until the next page has come", async () => {
  const row = { ...rows[0], rating: 1540, races: 30 };
  answers.leaderboard = () => ({ total: 21, rows: [row], you: row });
  open(LeaderboardPage);
  fireEvent.click(await screen.findByRole("button", { name: "Next page" }));
  screen.getByText("1–20 of 21");
  await screen.findByText("21–21 of 21");
});

test("a stale page asks before it replaces a recovery key, and twin devices differ", async () => {
  const devices = ["abcd1", "wxyz1"].map((device) => ({ device, label: "Firefox", linked_at: 1 }));
  answers.devices = () => ({ devices, recovery_key_at: null, former_name: null });
  answers.recovery_key = () => ({ key: "NEW-KEY" });
  render([<Devices />, <Dialogs />]);
  const [first, second] = await screen.findAllByRole("listitem");
  assert.notEqual(first.textContent, second.textContent);
  answers.devices = () => ({ devices, recovery_key_at: 5, former_name: null });
  await press("Make a recovery key");
  await screen.findByText(/The old key stops working/);
  assert.ok(!wasSent("recovery_key"));
  await press("Replace");
  await screen.findByDisplayValue("NEW-KEY");
});

test("linking a device that holds a tournament asks first", async () => {
  answers.history = () => ({ total: 0 });
  answers.parties = () => ({ parties: [] });
  answers.tournaments = () => ({ tournaments: [{ title: "Cup", phase: "signup" }] });
  render(<Dialogs />);
  act(() => linkDevices("AAAAAAAA"));
  fireEvent.submit(screen.getByRole("textbox").closest("form") as Element);
  await screen.findByText(/holds or has entered: Cup/);
  assert.ok(!wasSent("link"));
});

test("a device is told that it was unlinked, unless it chose that itself", async () => {
  const become = (player: string) => act(() => push({ type: "identity", player, name: "Ada" }));
  render(<Unlinked />);
  await changePlayer(async () => become("chosen"));
  assert.ok(!screen.queryByRole("alert"));
  // Another tab has heard of the new player, but not yet that this one chose it.
  act(() => storeElsewhere("unlinkedFrom", "ada0"));
  act(() => storeElsewhere("unlinked", "Ada"));
  assert.ok(!screen.queryByRole("alert") && !recall("unlinked", ""));
  await assert.rejects(changePlayer(() => Promise.reject(new Error("wrong code"))));
  become("outcast");
  await screen.findByText(/no longer has the profile of Ada/);
  await press("Go on");
  await waitFor(() => assert.ok(!screen.queryByRole("alert")));
});
