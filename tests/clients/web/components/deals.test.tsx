import { answers, sent } from "./page";
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { act, cleanup, fireEvent, render, screen, waitFor } from "@testing-library/preact";
import { remember } from "../../../../clients/web/base/storage";
import { server } from "../../../../clients/web/net/connection";
import { PostedDeals } from "../../../../clients/web/race/deals";
import { Dialogs } from "../../../../clients/web/ui/dialog";
import { go } from "../../../../clients/web/ui/router";

server.start();
remember("named", true);
afterEach(() => {
  act(() => go("./"));
  cleanup();
});

const sid = {
  ...{ place: 1, player: "sid0", name: "Sid", kind: "person", match: "SIDSID", points: null },
  ...{ status: "finished", home: 26, goal: 26, moves: 60, time: 61_000, reached: 61_000 },
};
const DEAL = {
  ...{ deal: "DEAL22", posted_at: Date.now(), closes_at: Date.now() + 300_000, closed: false },
  settings: { goal: 52, rank_by: "time", time_limit: 1200, undo: "free" },
  ...{ goals: { sid0: 26 }, rows: [sid], outcome: null, may: ["play_deal"] },
  waiting_for: [{ player: "ada0", name: "Ada", match: null }],
};

function show(deals: object[], may: string[] = []) {
  const party = { party: "PARTY1", deals, may } as Protocol.PartyState;
  return render(
    <>
      <PostedDeals party={party} />
      <Dialogs />
    </>,
  );
}

const press = (name: string) => fireEvent.click(screen.getByRole("button", { name }));
const replay = () => document.querySelector('a[href="m/SIDSID"]');

test("a member is told of the time that the deadline leaves, and then starts at once", async () => {
  answers.play_deal = () => ({ match: "ADAADA" });
  show([DEAL]);
  assert.equal(replay(), null);
  screen.getByText("to 26 cards");
  press("Play the deal");
  await screen.findByText(/one attempt, of up to [45] min/);
  press("Start my attempt");
  await waitFor(() => assert.match(location.pathname, /ADAADA/));
  const asked = sent.map(({ type }) => type).filter((type) => type !== "hello");
  assert.deepEqual(asked, ["play_deal", "join", "start"]);
});

test("only what the server offers is shown", () => {
  assert.equal(show([]).container.textContent, "");
  show([{ ...DEAL, may: ["record"] }]);
  assert.ok(replay());
  assert.deepEqual(screen.queryAllByRole("button"), []);
});

test("a phone shows the moves where only they set two results apart", () => {
  const hidesMoves = (reached: number) => {
    const rows = [sid, { ...sid, player: "bo0", place: 2, moves: 61, reached }];
    const scored = rows.map((row) => ({ ...row, points: 3 - row.place }));
    const order = { key: "new", values: {}, text: "By time" };
    return !!show([{ ...DEAL, rows: scored, order }]).container.querySelector("th.optional");
  };
  assert.deepEqual([hidesMoves(62_000), hidesMoves(sid.reached)], [true, false]);
});

test("a host posts a deal for next Sunday", async () => {
  show([], ["post_deal"]);
  press("Post a deal");
  fireEvent.submit((await screen.findByText("Post it")).closest("form") as HTMLElement);
  await waitFor(() => assert.equal(sent.at(-1)?.type, "post_deal"));
  const deadline = new Date(sent.at(-1)?.closes_at as number);
  assert.ok(deadline.getDay() === 0 && deadline.getTime() > Date.now());
});
