import { answers, cutConnection, push, refusal, sent } from "./page";
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { act, cleanup, fireEvent, render, screen, waitFor } from "@testing-library/preact";
import { server } from "../../../../clients/web/net/connection";
import { Match } from "../../../../clients/web/net/match";
import { Watching } from "../../../../clients/web/viewer/watching";
import { row, texts, watched } from "./races";

server.start();
let page = new AbortController();
afterEach(() => {
  cleanup();
  page.abort();
  page = new AbortController();
});

const code = "K7QM3X";
const draw = (player: string) =>
  push({ type: "moved", match: code, actions: [{ player, at: 0, moves: ["s-w"], drawn: "2C" }] });
const shows = (selector: string, expected: string[]) =>
  waitFor(() => assert.deepEqual(texts(selector), expected));

async function watch(state: ReturnType<typeof watched>) {
  answers.watch = () => state;
  const match = new Match(state as unknown as MatchState, page.signal);
  await match.watch();
  render(<Watching match={match} />);
  await waitFor(() => assert.ok(texts(".tile").length));
  return match;
}

test("a seat is offered only while the server does, and a refusal leaves the boards moving", async () => {
  const state = watched(code, [row("bea")]);
  await watch(state);
  assert.ok(!screen.queryByText("Join late"));
  push({ type: "may", match: code, may: ["join"], may_for: {} });
  answers.join = () => refusal("locked", "locked");
  fireEvent.click(await screen.findByText("Join late"));
  await waitFor(() => assert.ok(!screen.queryByText("Join late")));
  assert.deepEqual(sent.map(({ type }) => type).slice(-3), ["unwatch", "join", "watch"]);
  draw("bea");
  await shows(".tile-figures", ["1 home · 1 move"]);
});

test("a spectator who can neither join nor watch again is told, and not left on still boards", async () => {
  const match = await watch(watched(code, [row("bea")]));
  answers.join = answers.watch = () => refusal("locked", "locked");
  await assert.rejects(match.join());
  assert.ok(match.lost);
});

test("it says Live only while it is connected", async () => {
  await watch(watched(code, [row("bea")]));
  assert.deepEqual(texts(".race-status .chip"), ["Live"]);
  act(cutConnection);
  assert.deepEqual(texts(".race-status .chip"), ["Not connected"]);
  await shows(".race-status .chip", ["Live"]);
});

test("under a delay a finisher's own tile keeps to its board's clock", async () => {
  const done = row("ada0", { status: "resigned", moves: 2 });
  await watch(watched(code, [done], { followed: [row("ada0")] }));
  await shows(".tile-figures", ["1 home · 0 moves"]);
  draw("ada0");
  await shows(".tile-figures", ["1 home · 1 move"]);
  draw("ada0");
  await shows(".tile-figures", ["1 home · Resigned"]);
});

test("bars and figures go by each player's goal, and show a penalty", async () => {
  const players = [row("bea", { goal: 2, penalty: 15_000 }), row("cy", { place: 2 })];
  await watch(watched(code, players));
  assert.deepEqual(texts(".tile-figures"), ["1 of 2 home · 0 moves · +0:15", "1 home · 0 moves"]);
  assert.deepEqual(texts(".ranking li"), ["1bea1/2+0:15", "2cy1"]);
});
