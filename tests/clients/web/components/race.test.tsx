import { answers, push, refusal, sent } from "./page";
import assert from "node:assert/strict";
import { afterEach, beforeEach, test } from "node:test";
import { act, cleanup, fireEvent, render, screen, waitFor, within } from "@testing-library/preact";
import { remember } from "../../../../clients/web/base/storage";
import { HomePage } from "../../../../clients/web/home/page";
import { MatchPage } from "../../../../clients/web/match/page";
import { server } from "../../../../clients/web/net/connection";
import { Match } from "../../../../clients/web/net/match";
import { PartyPage } from "../../../../clients/web/party/entering";
import { Rivals } from "../../../../clients/web/race/rivals";
import { Dialogs } from "../../../../clients/web/ui/dialog";
import { go, visit } from "../../../../clients/web/ui/router";
import { Toasts } from "../../../../clients/web/ui/toast";

server.start();
beforeEach(() => remember("named", true));
afterEach(() => {
  act(() => go("./"));
  cleanup();
});

const [match, party] = ["K7QM3X", "PARTY1"];
const said = (key: string, text: string, values = {}) => ({ key, text, values });
const row = (name: string, place: number, more = {}) => ({
  ...{ player: `${name.toLowerCase()}0`, name, place, kind: "person", level: null },
  ...{ ready: false, connected: true, status: "racing", home: 1, moves: 0, time: null },
  ...{ goal: 104, penalty: 0, ...more },
});
const settings = {
  ...{ goal: 104, countdown: 5, time_limit: 1200, grace: null, undo: "free", rank_by: "time" },
  ...{ spectator_delay: 0, public: false, ranked: false },
};
const LOBBY = {
  ...{ match, party, phase: "lobby", settings, players: [row("Sid", 1), row("Ada", 2)], total: 2 },
  ...{ owner: "sid0", host: "sid0", cohosts: [], stand_in: null, locked: false, seated: false },
  ...{ chat: [], waiting_for: [], awaited: [], auto_start_at: null, starts_at: null },
  ...{ origin: { kind: "race", ref: null }, proven: true, seed_chosen: false, tournament: null },
  ...{ next_race: null, delayed_until: null, may: ["join", "watch", "ready", "chat"], may_for: {} },
};
const HOSTS = ["start", "settings", "add_bot", "lock", "title"];
const AS_HOST = { owner: "ada0", host: "ada0", may: [...LOBBY.may, ...HOSTS] };
const finish = { status: "finished", home: 104, moves: 200, time: 60_000 };
const standings = [
  row("Sid", 1, { ...finish, result: said("result_won", "Won") }),
  row("Ada", 2, { status: "resigned", result: said("result_resigned", "Resigned") }),
];
const outcome = (key: string, text: string) => ({
  ...{ winners: ["sid0"], winning_teams: [], reasons: [] },
  headline: said(key, text, { name: "Sid" }),
});
const OVER = {
  ...{ phase: "finished", starts_at: 1, seed: "any", seated: true, standings, players: standings },
  ...{ outcome: outcome("outcome_won", "Sid wins") },
  may: ["join", "watch", "chat", "rematch", "record", "challenge"],
};
const member = (name: string, muted = false) => ({ ...row(name, 0), muted });
const PARTY = {
  ...{ party, match, title: null, owner: "sid0", cohosts: [], locked: false, over: false },
  ...{ members: [member("Sid"), member("Ada")], guests: [], removed: [], matches: [], counted: 0 },
  ...{ table: [], rounds: null, series: null, past_series: [], may: [], may_for: {} },
  outcome: outcome("outcome_no_race_yet", "No race has counted yet"),
};

/** Open the match's page as Ada, and wait for this text. */
async function open(landmark: string | RegExp, changes = {}, partyChanges = {}) {
  const state = { ...LOBBY, ...changes };
  const you = state.players.find(({ player }) => player === "ada0");
  Object.assign(answers, {
    look: () => state,
    watch: () => state,
    join: () => ({ ...state, you, board: null }),
    party: () => ({ ...PARTY, owner: state.owner, ...partyChanges }),
    splits: () => ({ marks: [26], players: [], best: [] }),
    result: () => ({ rated: false, players: [{ player: "ada0", rating: null, change: null }] }),
  });
  go(state.phase === "finished" ? `m/${match}?results` : `m/${match}`);
  render(
    <>
      <Toasts />
      <MatchPage {...visit.value} />
      <Dialogs />
    </>,
  );
  await screen.findAllByText(landmark);
}

const button = (name: string) => screen.queryByRole("button", { name });
const press = (name: string) => fireEvent.click(screen.getByRole("button", { name }));
const submit = (field: HTMLInputElement) => fireEvent.submit(field.form as HTMLFormElement);
const tell = (type: string, fields = {}) => act(() => push({ type, match, ...fields }));
const requests = (type: string) => sent.filter((request) => request.type === type);
const asked = (type: string) => waitFor(() => requests(type)[0] ?? assert.fail(`no ${type}`));
const message = () => screen.getByLabelText<HTMLInputElement>("Message");
const write = (value: string) => fireEvent.input(message(), { target: { value } });

test("a guest's lobby has no invite or settings, and its address is the invite", async () => {
  await open("I'm ready");
  assert.equal(location.pathname, `/party/${party}`);
  for (const label of ["Invite link", "Goal"]) assert.ok(!screen.queryByLabelText(label));
  assert.ok(!screen.queryByText("--share") && !button("Start now") && !button("Host tools"));
});

test("becoming the host brings the tools, and leaves the chat's field alone", async () => {
  await open("I'm ready");
  const field = message();
  field.focus();
  write("half a li");
  tell("may", { may: AS_HOST.may, may_for: {}, stand_in: "ada0" });
  screen.getByLabelText("Invite link");
  assert.ok(document.activeElement === field && field.value === "half a li");
  write("");
});

test("a host asks for a ranked race, and finds the rare settings in a fold", async () => {
  await open("Start now", AS_HOST);
  assert.ok(!screen.queryByLabelText("Undo"));
  fireEvent.click(screen.getByLabelText("Ranked"));
  assert.equal((await asked("settings")).ranked, true);
  tell("lobby", { settings: { ...settings, ranked: true, undo: "safe", spectator_delay: 60 } });
  press("More settings");
  assert.equal(screen.getByLabelText("Undo").textContent, "Not past a draw");
});

test("new terms that unready a player are named until they are ready again", async () => {
  await open("I'm ready");
  tell("notice", { notice: said("terms_changed", "") });
  screen.getByText(/changed the race's terms/);
  tell("lobby", { players: [row("Sid", 1), row("Ada", 2, { ready: true })] });
  assert.ok(!screen.queryByText(/changed the race's terms/));
});

test("those awaited are shown in their teams", async () => {
  const players = [row("Ada", 1, { team: 1 })];
  const awaited = [{ player: "sid0", team: 2 }];
  await open("Not in yet", { players, total: 1, awaited, settings: { ...settings, teams: 2 } });
  within(screen.getByRole("group", { name: "Team B" })).getByText("Sid");
});

test("muting and deleting lines are separate, and only what is offered shows", async () => {
  await open("Start now", { ...AS_HOST, may_for: { sid0: ["mute", "delete_lines"] } });
  press("Host tools");
  assert.ok(!button("Remove Sid"));
  press("Mute Sid");
  await asked("mute");
  press("Delete lines of Sid");
  assert.deepEqual(requests("delete_lines"), []);
  press("Delete lines");
  assert.equal((await asked("delete_lines")).player, "sid0");
});

test("a line that is refused is kept, and a mute leaves the field in place", async () => {
  await open("I'm ready");
  answers.chat = () => refusal("unknown", "not now");
  write("hello");
  submit(message());
  await screen.findByText("Not now");
  tell("may", { may: [], may_for: {}, stand_in: null });
  screen.getByText("You can't chat here now.");
  assert.equal(message().value, "hello");
  write("");
  delete answers.chat;
});

test("someone who arrives on the results gives a name before their first line", async () => {
  remember("named", false);
  answers.rename = ({ name }) => ({ name });
  await open("Sid wins", { ...OVER, seated: false });
  write("well played");
  submit(message());
  const name = screen.getByLabelText<HTMLInputElement>("Your name");
  assert.deepEqual(requests("chat"), []);
  fireEvent.input(name, { target: { value: "Adele" } });
  submit(name);
  assert.equal((await asked("chat")).text, "well played");
  assert.ok(sent.indexOf(requests("rename")[0]) < sent.indexOf(requests("chat")[0]));
});

test("friendly results have one main action, no rating, and a button for the challenge", async () => {
  await open("Sid wins", OVER);
  await asked("result");
  const main = [...document.querySelectorAll(".primary")].map((each) => each.textContent);
  assert.deepEqual(main, ["Rematch"]);
  assert.ok(!screen.queryByText("Rating") && !button("Download CSV"));
  press("Challenge a friend");
  const link = screen.getByLabelText<HTMLInputElement>("Challenge link");
  assert.equal(link.value, `http://skippy.test/c/${match}`);
});

test("a friend on old results sees the next race's countdown", async () => {
  await open("Sid wins", OVER);
  const next = { match: "NEXT11", phase: "countdown", starts_at: server.now() + 30_000 };
  tell("next_race", { next_race: next });
  assert.match(screen.getByRole("timer").textContent ?? "", /Starts in (29|30) s/);
  assert.ok(button("Join the rematch"));
  tell("next_race", { next_race: null });
  assert.ok(!screen.queryByRole("timer"));
});

test("the host of a public race can make its rematch private from the start", async () => {
  const may = [...OVER.may, "lock"];
  await open("Sid wins", { ...OVER, may, settings: { ...settings, public: true } });
  answers.rematch = () => ({ match: "NEXT11" });
  press("Private rematch");
  assert.equal((await asked("rematch")).public, false);
});

test("a race against ghosts has no chat, host or evening", async () => {
  const players = [{ ...standings[0], kind: "ghost" }, standings[1]];
  const ghosts = { players, standings: players, origin: { kind: "ghost", ref: "FIRST1" } };
  await open(
    "Ranking",
    { ...OVER, ...ghosts, may: [...OVER.may, "lock"] },
    { matches: ["OLD111"] },
  );
  await asked("party");
  for (const text of ["Chat", "Host", "The evening"]) assert.ok(!screen.queryByText(text), text);
});

test("a series' final table stays on its results when another series begins", async () => {
  const table = standings.map((each) => ({ ...each, points: 3, places: [1] }));
  const ended = { matches: [match], table, outcome: outcome("outcome_series_won", "") };
  answers.series = () => ({ ...ended, series: party, finished: true });
  const series = { rounds: 1, counted: 1, over: true, series: party };
  const origin = { kind: "series", ref: party };
  await open("Sid wins the series", { ...OVER, origin }, { ...ended, ...series });
  const next = { rounds: 1, match: "NEXT11", series: "SERIES", past_series: [party] };
  act(() => push({ type: "party_changed", party, state: { ...PARTY, ...next } }));
  await asked("series");
  within(await screen.findByRole("group", { name: "Final table" })).getByText("Sid");
  screen.getByRole("heading", { name: "Sid wins the series" });
});

test("a door offers only what may be done", async () => {
  await open("This race is locked", { phase: "racing", locked: true, may: ["watch"] });
  assert.ok(button("Watch") && !button("Join late"));
});

test("someone who was removed is offered a way back only once there is one", async () => {
  await open("I'm ready");
  answers.look = () => refusal("unknown", "removed");
  tell("removed");
  await screen.findByText("The host removed you.");
  assert.ok(!button("Go back in") && !button("Try again"));
  answers.look = () => LOBBY;
  await server.ask("recovery_key", {});
  await screen.findByText("Go back in");
});

test("a tab that watches says so when the player takes a seat elsewhere", async () => {
  await open("I'm ready");
  press("Watch instead");
  await screen.findByText("You are watching.");
  answers.watch = () => refusal("watch_when_done", "");
  tell("resync");
  await screen.findByText("Play here");
  press("Play here");
  await screen.findByText("I'm ready");
});

const isAt = (address: string) =>
  waitFor(() => assert.equal(location.pathname + location.search, address));

test("a tab that has lost its seat goes on to the results, also without a party", async () => {
  await open("I'm ready", { party: null });
  answers.look = answers.watch = () => ({ ...LOBBY, ...OVER, party: null });
  tell("replaced");
  await isAt(`/m/${match}?results`);
});

test("results stay current when a second tab opens them", async () => {
  await open("Rematch", OVER);
  const next_race = { match: "NEXT22", phase: "lobby", starts_at: null };
  answers.watch = () => ({ ...LOBBY, ...OVER, next_race });
  tell("replaced");
  await screen.findByText("Join the rematch");
});

test("a player whose attempt at a posted deal is cut short is told why", async () => {
  await open("I'm ready", { party: null, posted_in: party });
  const reasons = [said("reason_time_limit", "Time ran out.")];
  const standings = [row("Ada", 1, { status: "timed_out" })];
  tell("finished", { started: true, standings, outcome: { ...OVER.outcome, reasons } });
  screen.getByText("Time ran out.");
  await isAt(`/party/${party}?page`);
});

const IN_HEAT = { party: null, tournament: "CUP123" };

test("an entrant who is taken out of a heat goes to the tournament, which says why", async () => {
  answers.tournament = () => refusal("unknown", "");
  await open("A heat", IN_HEAT);
  tell("removed");
  await isAt("/t/CUP123");
});

test("a finalist who loses a tie reads their place and the reason before the table", async () => {
  const final = {
    ...{ match, final: true, may: [], name: said("new", "Final"), verdict: said("new", "Out") },
    outcome: { ...OVER.outcome, reasons: [said("new", "By seed.")] },
  };
  const whole = { tournament: "CUP123", rounds: [[final]], entrants: [], set_aside: [], standings };
  answers.tournament = () => whole;
  await open("You came 2nd.", { ...OVER, ...IN_HEAT });
  assert.ok(screen.getByText("By seed.").closest(".hero"));
});

test("a party's page tells of its first lobby, and waits for a removed member's return", async () => {
  const season = { season: [], current_season: { number: 1, notes: [] }, past_seasons: [] };
  const state = { ...PARTY, ...season, deals: [] };
  Object.assign(answers, { look: () => LOBBY, party: () => state });
  answers.party_daily = answers.party_news = () => refusal("unknown", "");
  go(`party/${party}?page`);
  render(<PartyPage {...visit.value} />);
  await screen.findByText("The next race is open.");
  answers.party = () => refusal("unknown", "you were removed");
  act(() => push({ type: "party_changed", party, state: null }));
  await screen.findByText("You were removed. This page opens once you can.");
});

test("a code that was copied with its direction marks is looked up without them", async () => {
  answers.resolve = () => refusal("unknown", "");
  render(<HomePage />);
  const field = screen.getByPlaceholderText<HTMLInputElement>("K7QM3X");
  fireEvent.input(field, { target: { value: `\u2068${party}\u2069` } });
  submit(field);
  assert.equal((await asked("resolve")).code, party);
});

test("the strip has all of a small field, and the leaders and neighbours of a large one", async () => {
  async function shownOf(total: number) {
    const players = Array.from({ length: total }, (_, index) =>
      row(index === total - 2 ? "Ada" : `P${index + 1}`, index + 1),
    );
    const state = { ...LOBBY, party: null, players, total };
    answers.join = () => state;
    const race = new Match(state as unknown as MatchState, visit.value.closed);
    await race.join();
    const { container } = render(<Rivals match={race} />);
    return [...container.querySelectorAll("bdi")].map((name) => name.textContent).join(" ");
  }
  assert.equal(await shownOf(8), "P1 P2 P3 P4 P5 P6 Ada P8");
  assert.equal(await shownOf(40), "P1 P2 P3 P38 Ada P40");
});
