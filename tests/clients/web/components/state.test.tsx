import { answers, cutConnection, push, refusal, sent, storeElsewhere } from "./page";
import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { act, cleanup, fireEvent, render, screen, waitFor } from "@testing-library/preact";
import { HomePage } from "../../../../clients/web/home/page";
import { server } from "../../../../clients/web/net/connection";
import { Match } from "../../../../clients/web/net/match";
import { useParty } from "../../../../clients/web/net/party";
import { useReply } from "../../../../clients/web/net/replies";
import { useTournament } from "../../../../clients/web/net/tournaments";

server.start();
afterEach(cleanup);

const match = "K7QM3X";
const lobby = { match, phase: "lobby", players: [], chat: [], cohosts: [], total: 0 };
const sentTypes = () => sent.map(({ type }) => type);

test("a reply follows a change, a new name and a reconnect, and stays through the outage", async () => {
  let total = 0;
  answers.history = () => ({ total: ++total });
  const Total = () => <p>{useReply("history", {}).value?.total}</p>;
  render(<Total />);
  await screen.findByText("1");
  await server.ask("recovery_key", {});
  await screen.findByText("2");
  push({ type: "identity", player: "ada0", name: "Adele" });
  await screen.findByText("3");
  act(cutConnection);
  screen.getByText("3");
  await screen.findByText("4");
});

test("an open home page takes a new name, and never writes the old one back", async () => {
  Object.assign(answers, { create: () => ({ match }), rename: ({ name }: Who) => ({ name }) });
  render(<HomePage />);
  act(() => push({ type: "identity", player: "ada0", name: "Renamed" }));
  assert.equal(screen.getByLabelText<HTMLInputElement>("Your name").value, "Renamed");
  fireEvent.click(screen.getByRole("button", { name: "Race friends" }));
  await waitFor(() => assert.ok(sentTypes().includes("create")));
  assert.ok(!sentTypes().includes("rename"));
});

test("a tab follows another that starts over as a new player", async () => {
  storeElsewhere("token", "another");
  await waitFor(() => assert.equal(sent.find(({ type }) => type === "hello")?.token, "another"));
});

test("a match follows its pushes, and news leaves the focus where it is", async () => {
  const value = new Match(lobby as unknown as MatchState, new AbortController().signal);
  function Lobby() {
    return (
      <>
        {value.state.chat.map(({ text }) => (
          <p key={text}>{text}</p>
        ))}
        <input />
      </>
    );
  }
  render(<Lobby />);
  const field = await screen.findByRole("textbox");
  field.focus();
  push({ type: "chat", match: "OTHER1", text: "elsewhere" });
  push({ type: "chat", match, text: "hello" });
  await screen.findByText("hello");
  assert.equal(screen.queryByText("elsewhere"), null);
  assert.ok(document.activeElement === field);
});

test("a spectator who is refused a seat goes on watching", async () => {
  Object.assign(answers, { watch: () => lobby, join: () => refusal("locked", "locked") });
  const followed = new Match(lobby as unknown as MatchState, new AbortController().signal);
  await followed.watch();
  await assert.rejects(followed.join(), /The host has locked this race/);
  assert.deepEqual(sentTypes().slice(-3), ["unwatch", "join", "watch"]);
  assert.ok(followed.watching);
});

test("a party and a tournament follow their pushes", async () => {
  let version = 1;
  answers.party = () => ({ party: match, title: "Friday" });
  answers.tournament = () => ({ tournament: match, version, rounds: [], entrants: [] });
  function Both() {
    const [party, cup] = [useParty(match.toLowerCase()), useTournament(match)];
    return <p>{`${party.value?.title ?? party.error} ${cup.value?.version}`}</p>;
  }
  render(<Both />);
  await screen.findByText("Friday 1");
  push({ type: "party_changed", party: match, state: { party: match, title: "Sunday" } });
  push({ type: "tournament_changed", tournament: match, version: ++version });
  await screen.findByText("Sunday 2");
  push({ type: "party_changed", party: match, state: null });
  await screen.findByText("The host removed you 2");
});
