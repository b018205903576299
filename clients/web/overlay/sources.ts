// What an overlay's address leads to: the match to show next, and what to show between races.

import { signal } from "@preact/signals";
import { server } from "../net/connection";
import { keptReply } from "../net/replies";
import type { Tournament } from "../net/tournaments";

export interface Listing {
  match: string | null;
  title?: string;
  /** Only once the audience has seen all that it tells of. */
  party?: Protocol.PartyState;
  /** Likewise. */
  tournament?: Tournament;
}

/** Whether the finish of a match, however delayed, has been on the screen. */
type Aired = (match: string) => boolean;

export interface Source {
  /** It is asked whenever no race is on the screen. */
  read(aired: Aired): Promise<Listing>;
  /** A match's heat as it truly stands. Its outcome must wait for the delayed finish. */
  heatOf?(match: string): Protocol.Heat | undefined;
}

function listingOf(party: Protocol.PartyState, aired: Aired): Listing {
  const [title, last] = [party.title ?? undefined, party.matches.at(-1)];
  // The table is never late, so it waits for the delayed finish of the last race in it.
  if (last && !aired(last)) return { match: last, title };
  return { match: party.match, title, party };
}

function partySource(party: string): Source {
  const readParty = keptReply("party");
  return { read: async (aired) => listingOf(await readParty({ party, unseen: true }), aired) };
}

/** A match leads on to its party where its code is an invite, and else to public rematches. */
function matchSource(code: string): Source {
  const [look, readParty] = [keptReply("look"), keptReply("party")];
  let current = code;
  async function read(aired: Aired) {
    const state = await look({ match: current });
    current = state.match;
    if (state.phase === "finished" && !aired(current)) return { match: current };
    if (state.party) return listingOf(await readParty({ party: state.party, unseen: true }), aired);
    current = state.rematch ?? current;
    return { match: current };
  }
  return { read };
}

/** The heat that ended last, of those that were raced. */
const lastEnded = ({ rounds }: Tournament) =>
  rounds
    .flat()
    .filter(({ over, match, starts_at }) => over && match && starts_at !== null)
    .sort((a, b) => (a.ended_at ?? 0) - (b.ended_at ?? 0))
    .at(-1);

/** The heat that the server features, once it is racing. A lobby may be a no-show's. */
const racingHeat = ({ rounds, watch }: Tournament) =>
  rounds.flat().some(({ match, status }) => match === watch && status === "racing") ? watch : null;

/** Whether the spectator delay has passed since the last result that a reading tells of. */
function hasWaited(reading: Tournament) {
  const ended = Math.min(lastEnded(reading)?.ended_at ?? -Infinity, reading.now);
  const delay = reading.settings.spectator_delay * 1000;
  return !delay || ended + delay <= server.now();
}

/** The bracket is never late, so each reading of it is held back until it spoils nothing. */
function tournamentSource(code: string): Source {
  /** Oldest first. */
  const readings = signal<Tournament[]>([]);
  let isOutdated = true;

  // Readings are taken during a race too, since they are needed a delay later.
  async function refresh() {
    isOutdated = true;
    const reading = await server.ask("tournament", { tournament: code, follow: true });
    const all = [...readings.value, reading];
    readings.value = all.slice(Math.max(0, all.findLastIndex(hasWaited)));
    isOutdated = false;
  }
  const refreshQuietly = () => readings.value.length && refresh().catch(() => {});
  server.statusChanges.listen(null, (status) => status === "online" && refreshQuietly());
  server.pushes.listen(null, (push) => push.type === "tournament_changed" && refreshQuietly());

  async function read(aired: Aired) {
    if (isOutdated) await refresh();
    const last = (reading: Tournament) => lastEnded(reading)?.match ?? "";
    const index = readings.value.findLastIndex(
      (reading) => hasWaited(reading) || (reading.phase === "finished" && aired(last(reading))),
    );
    // None is due if the page was opened just after a heat had ended.
    const [due, held]: (Tournament | undefined)[] = [
      readings.value[index],
      readings.value[index + 1],
    ];
    // A heat that has ended is still racing for the audience, though no reading may say so.
    const delayed = held && !aired(last(held)) ? last(held) : null;
    const match = (due && racingHeat(due)) || delayed || (held && racingHeat(held));
    return { match: match || null, title: (due ?? held)?.title, tournament: due };
  }

  const heatOf = (code: string) =>
    readings.value
      .at(-1)
      ?.rounds.flat()
      .find(({ match }) => match === code);
  return { read, heatOf };
}

/** By the first part of the address. */
export const SOURCES: Record<string, (code: string) => Source> = {
  m: matchSource,
  party: partySource,
  t: tournamentSource,
};
