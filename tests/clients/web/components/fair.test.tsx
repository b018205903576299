import { answers, cutConnection, push, refusal, sent } from "./page";
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { act, cleanup, fireEvent, render, screen, waitFor } from "@testing-library/preact";
import { server } from "../../../../clients/web/net/connection";
import { Match } from "../../../../clients/web/net/match";
import type { Seat } from "../../../../clients/web/net/seat";
import { HandicapTools } from "../../../../clients/web/race/goals";
import { hideChat } from "../../../../clients/web/race/hidden-chat";
import { Racing } from "../../../../clients/web/race/racing";
import { ReactionFeed } from "../../../../clients/web/race/reactions";
import { Dialogs } from "../../../../clients/web/ui/dialog";
import { OPENING, row, texts, watched } from "./races";

server.start();
let page = new AbortController();
afterEach(() => {
  cleanup();
  page.abort();
  page = new AbortController();
});

const code = "K7QM3X";
const allowance = { moves: 70, per_card: 2, penalty: 5000 };

/** Join a running race as Ada, whose row comes last. */
async function join(rivals: Protocol.Player[], own = {}, rest = {}) {
  const you = row("ada0", { place: rivals.length + 1, ...own });
  const state = watched(code, [...rivals, you], { allowance, ...rest });
  answers.join = () => ({ ...state, you, board: OPENING, n: 0, gestures: [] });
  await waitFor(() => assert.ok(server.online));
  const match = new Match(state as unknown as MatchState, page.signal);
  await match.join();
  return match;
}

async function race(...terms: Parameters<typeof join>) {
  const match = await join(...terms);
  render(<Racing match={match} />);
  return match;
}

const tell = (type: string, fields = {}) => act(() => push({ type, match: code, ...fields }));
const button = (name: string) => screen.queryByRole("button", { name });
const press = (name: string) => fireEvent.click(screen.getByRole("button", { name }));
const requests = (type: string) => sent.filter((request) => request.type === type);
const labels = (selector: string) =>
  [...document.querySelectorAll(selector)].map((element) => element.getAttribute("aria-label"));

test("the last free moves of one's own goal are counted down, and then the penalty", async () => {
  const match = await race([row("sid")], { goal: 10, moves: 59 });
  const draw = () => act(() => match.seat?.play(["s-w"], false));
  assert.equal(texts(".figure")[2], "59moves");
  draw();
  assert.equal(texts(".figure")[2], "6030 free");
  screen.getByText("Each move after your first 90 adds 5 seconds.");
  for (let count = 0; count < 32; count++) draw();
  assert.equal(texts(".figure")[2], "92+0:10");
});

test("a race for the fewest moves says so, and shows everyone's moves", async () => {
  const settings = { goal: 26, rank_by: "moves" };
  const done = row("sid", { status: "finished", home: 26, moves: 53, time: 9000 });
  await race([done], { moves: 1 }, { settings, allowance: null });
  assert.deepEqual(texts(".rival .count"), ["✓ 53 moves", "1 move"]);
  screen.getByText(/^Fewest moves to 26 cards home wins/);
  screen.getByText("sid finished in 53 moves. Fewer can still win.");
});

test("a finish with a penalty leaves the race open, and help comes with the winner", async () => {
  const done = row("sid", { status: "finished", home: 26, time: 9000, penalty: 40_000 });
  await race([done], {}, { won_at: Date.now() + 40_000 });
  screen.getByText(/\+0:40 for wasted moves. The race is still open/);
  assert.ok(!button("Hint") && !button("Go back"));
  tell("may", { may: ["hint", "rewind"], may_for: {} });
  screen.getByText(/you have Hint and Go back now/);
  answers.hint = () => ({ moves: ["s-w"], lost: true });
  press("Hint");
  await screen.findByText("This can't be won from here.");
  assert.ok(!document.querySelector(".hinted"));
});

test("bars go by each goal, and a form has a name; a surge ends by itself", async () => {
  await race([
    row("a", { home: 9, goal: 10, form: "closing" }),
    row("b", { home: 13, form: "surging", form_until: Date.now() + 60_000 }),
    row("c", { form: "surging", form_until: Date.now() - 1000 }),
    row("d", { form: "trouble", helped: true }),
  ]);
  const bars = [...document.querySelectorAll<HTMLElement>(".bar div")];
  assert.deepEqual([bars[0].style.width, bars[1].style.width], ["90%", "50%"]);
  assert.deepEqual(labels(".form"), ["Nearly there", "Surging", "With help", "In trouble"]);
});

test("going back waits for earlier moves, takes none meanwhile, and survives an outage", async () => {
  const seat = (await join([row("sid")])).seat as Seat;
  answers.rewind = () => {
    answers.rewind = () => ({ n: 2, board: OPENING, gestures: [] });
    answers.join = ((before) => (request) => ({ ...before(request), n: 1 }))(answers.join);
    cutConnection();
    return {};
  };
  seat.play(["s-w"], false);
  const going = seat.rewind(page.signal);
  assert.ok(seat.playRefusal() && seat.undoRefusal() && !requests("rewind").length);
  assert.ok(await going);
  assert.deepEqual(
    requests("rewind").map(({ n }) => n),
    [2, 2],
  );
  assert.ok(!seat.playRefusal() && !seat.position.gestures.length);
});

test("reactions show by their sender, but not a hidden one's, nor a name on a broadcast", async () => {
  await race([row("sid"), row("rude")], {}, { may: ["react"] });
  hideChat("rude", true);
  for (const player of ["sid", "rude", "fan"])
    tell("reaction", { player, name: player, reaction: "cheer", at: 1 });
  assert.deepEqual(labels(".rival .reacted"), ["sid: Cheer"]);
  assert.deepEqual(texts(".reaction-feed"), ["👏fan"]);
  const { container } = render(<ReactionFeed most={5} nameless />);
  assert.ok(container.querySelector(".reacted") && !container.innerHTML.includes("fan"));
});

test("a reaction over the limit is dropped, and a mute takes the buttons away", async () => {
  await race([row("sid")], {}, { may: ["react"] });
  answers.react = () => ({ ...refusal("busy", "wait"), code: "rate_limited", retry_after: 60_000 });
  press("Wow");
  await waitFor(() => assert.equal(button("Wow")?.getAttribute("aria-disabled"), "true"));
  press("Wow");
  assert.equal(requests("react").length, 1);
  tell("may", { may: [], may_for: {} });
  assert.ok(!button("Wow"));
});

test("a host evens a lopsided race out in one press, or sets a goal and allows hints", async () => {
  const offers = { may: ["even_out"], may_for: { sid: ["handicap", "allow_hints"] } };
  const lobby = { phase: "lobby", lopsided: true, awaited: [], ...offers };
  const match = await join([row("sid")], {}, lobby);
  render([<HandicapTools match={match} />, <Dialogs />]);
  screen.getByText(/That race was lopsided/);
  press("Even it out");
  press("Goals and hints");
  fireEvent.change(screen.getByLabelText("The goal of sid"), { target: { value: "12" } });
  fireEvent.click(screen.getByLabelText("Hints for sid"));
  await waitFor(() => assert.equal(requests("allow_hints")[0]?.allowed, true));
  assert.equal(requests("handicap")[0].goal, 12);
  assert.equal(requests("even_out").length, 1);
  assert.ok(!screen.queryByLabelText("Hints for ada0"));
});

test("after a rate limit the backlog goes one move at a time, and then moves go at once", async () => {
  const seat = (await join([row("sid")])).seat as Seat;
  const limit = { ...refusal("busy", "wait"), code: "rate_limited", retry_after: 1 };
  let refusals = 4;
  answers.move = () => (refusals-- > 0 ? limit : {});
  const draw = () => seat.play(["s-w"], false);
  const numbers = () => requests("move").map(({ n }) => n);
  for (let count = 0; count < 3; count++) draw();
  assert.ok(await seat.settled(page.signal));
  assert.deepEqual(numbers(), [1, 2, 3, 1, 1, 2, 3]);
  draw();
  draw();
  assert.deepEqual(numbers().slice(7), [4, 5]);
});
