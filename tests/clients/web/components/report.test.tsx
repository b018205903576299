import { answers, sent } from "./page";
import assert from "node:assert/strict";
import { afterEach, before, test } from "node:test";
import { act, cleanup, fireEvent, render, screen, within } from "@testing-library/preact";
import type { ComponentChildren } from "preact";
import { ProfilePage } from "../../../../clients/web/club/profile";
import { server } from "../../../../clients/web/net/connection";
import { Match } from "../../../../clients/web/net/match";
import { Chat } from "../../../../clients/web/race/chat";
import { Roster } from "../../../../clients/web/race/roster";
import { Dialogs } from "../../../../clients/web/ui/dialog";
import { go, visit } from "../../../../clients/web/ui/router";
import { clearToast, Toasts } from "../../../../clients/web/ui/toast";

server.start();
before(() => server.ask("ping"));
afterEach(() => {
  act(() => go("./"));
  clearToast();
  cleanup();
});

const match = "K7QM3X";
const row = (player: string, name: string, kind = "person") => ({
  ...{ player, name, kind, level: null, connected: true, ready: false, status: "racing" },
});
const players = [row("ada0", "Ada"), row("zed0", "Zed"), row("bot-1", "Pip", "bot")];
const chat = players.slice(0, 2).map((who, at) => ({ ...who, at, text: "hello" }));

function lobby(may: string[]) {
  const state = {
    ...{ match, phase: "lobby", settings: {}, players, total: 3, chat, awaited: [], may },
    ...{ may_for: {}, owner: "zed0", cohosts: [], origin: { kind: "race", ref: null } },
  };
  return new Match(state as unknown as MatchState, visit.value.closed);
}

const show = (content: ComponentChildren) =>
  render([content, <Dialogs key="d" />, <Toasts key="t" />]);
const press = async (name: string) => fireEvent.click(await screen.findByRole("button", { name }));
const offered = () => screen.queryAllByRole("button", { name: /^Report/ }).map((x) => x.title);
const reports = () =>
  sent.filter(({ type }) => type === "report").map((x) => [x.player, x.match, x.reason]);

for (const Part of [Chat, Roster])
  test(`two presses in ${Part.name} report another person`, async () => {
    answers.report = () => ({});
    show(<Part match={lobby(["report"])} />);
    assert.deepEqual(offered(), ["Report Zed"]);
    await press("Report Zed");
    await press("For what they said");
    await screen.findByText("Reported. Thank you.");
    assert.deepEqual(reports(), [["zed0", match, "chat"]]);

    cleanup();
    show(<Part match={lobby([])} />);
    assert.deepEqual(offered(), []);
  });

test("a profile is reported without a match, and a limit is told at once", async () => {
  answers.history = () => ({ total: 0, matches: [] });
  answers.profile = () => ({
    ...{ player: "zed0", name: "Zed", races: 1, wins: 0, streak: 0, rating: null, place: null },
    ...{ best: [], chart: [], rivals: [], trend: [] },
  });
  answers.report = () => ({
    ...{ code: "rate_limited", key: "too_many_reports", values: {}, retry_after: 360_000 },
    message: "too many reports in an hour: try again later",
  });
  show(<ProfilePage {...visit.value} param="zed0" />);
  await press("Report");
  const dialog = within(await screen.findByRole("dialog"));
  assert.equal(dialog.queryByText("For what they said"), null);
  await press("For their name");
  await dialog.findByText(/too many reports/i);
  assert.deepEqual(reports(), [["zed0", undefined, "name"]]);
});
