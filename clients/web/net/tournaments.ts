// The tournaments that this tab follows, for as long as it is open and through reconnects.

import { effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { effectUntil, inView, type Loading, useOpened } from "../base/lifetime";
import { pause } from "../base/timers";
import { server } from "./connection";

export type Tournament = Reply<"tournament">;
export type Directions = Omit<Protocol.Pushes["tournament_changed"], "type">;

// Milliseconds between two reads, for each entrant: a large bracket has many readers.
const REST_PER_ENTRANT = 5;

/** Where the player is to be now, by tournament. */
export const directions = signal<Record<string, Directions>>({});

function take(now: Directions) {
  directions.value = { ...directions.peek(), [now.tournament]: now };
}

/** Read a tournament, and keep its directions current from now on. */
export async function followTournament(code: string) {
  const state = await server.ask("tournament", { tournament: code, follow: true });
  take({ ...state, round: state.rounds.length });
  return state;
}

/** A followed tournament's whole state, read again after each change while the tab is in view. */
function keepCurrent(first: Tournament, closed: AbortSignal): ReadonlySignal<Tournament> {
  const { tournament } = first;
  const state = signal(first);
  const reading = signal(false);
  let askedAfter: Directions | undefined = directions.peek()[tournament];
  if (askedAfter?.version !== first.version) askedAfter = undefined;
  async function read() {
    reading.value = true;
    const fresh = await server.ask("tournament", { tournament }).catch(() => null);
    if (fresh) state.value = fresh;
    await pause(REST_PER_ENTRANT * state.value.entrants.length);
    reading.value = false;
  }
  effectUntil(closed, () => {
    const now = directions.value[tournament];
    // What the player does in their heat, in another tab, changes their rights with no push.
    if (!inView.value) askedAfter = undefined;
    if (reading.value || !inView.value || now === askedAfter) return;
    askedAfter = now;
    untracked(read);
  });
  return state;
}

export function useTournament(code: string): Loading<Tournament> {
  const open = async (closed: AbortSignal) => keepCurrent(await followTournament(code), closed);
  const { value, error } = useOpened(open, [code]);
  return { value: value?.value, error };
}

// The server stops the pushes of a connection that becomes another player.
let follower = "";
effect(() => {
  const { player } = server;
  if (follower && player !== follower) directions.value = {};
  follower = player;
});

server.pushes.listen(null, (push) => push.type === "tournament_changed" && take(push));
server.statusChanges.listen(null, (status) => {
  if (status !== "online") return;
  for (const code of Object.keys(directions.value)) followTournament(code).catch(() => {});
});
