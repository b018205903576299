// The colours of players and teams. A player's follows from their id, so every tab, device and big
// screen agrees on it. Two players of a small race who would share a colour are given two.

import { signal } from "@preact/signals";
import { useWork } from "../base/lifetime";

// As many as ui/tokens.css has.
const HUES = 8;

const usualHue = (player: string) =>
  [...player].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 65_521, 0) % HUES;

/** The colours in the race that is on the screen, by player. */
const raceHues = signal(new Map<string, number>());

/** The class that gives an element a player's colour. */
export const hue = (player: string) => `hue-${raceHues.value.get(player) ?? usualHue(player)}`;

export const teamHue = (team: number) => `hue-${team - 1}`;

/** Of those who have the same usual colour, the first keeps it and the others get a free one. */
function distinctHues(players: string[]) {
  const owners: string[] = [];
  for (const player of players) owners[usualHue(player)] ??= player;
  for (const player of players.filter((each) => !owners.includes(each))) {
    let free = usualHue(player);
    while (owners[free]) free = (free + 1) % HUES;
    owners[free] = player;
  }
  return new Map(players.map((player) => [player, owners.indexOf(player)]));
}

interface Field {
  players: Pick<Who, "player" | "kind">[];
  /** Those for whom a lobby waits. They count too, so that a rematch keeps its colours. */
  awaited?: Pick<Who, "player">[];
  phase?: MatchState["phase"];
}

/** In an order that every viewer agrees on. People are first: a bot's id is new in each race. */
function playersOf({ players, awaited = [], phase }: Field) {
  const rows: Field["players"] = phase === "lobby" ? [...players, ...awaited] : players;
  const ids = (people: boolean) =>
    rows.flatMap(({ player, kind = "person" }) => ((kind === "person") === people ? player : []));
  return [...new Set([...ids(true).sort(), ...ids(false).sort()])];
}

/** Keep the colours of a race's players apart while the component is shown, if there are enough. */
export function useDistinctHues(field?: Field) {
  const players = field && field.players.length <= HUES ? playersOf(field) : [];
  useWork(
    (closed) => {
      if (!players.length || players.length > HUES) return;
      const own = distinctHues(players);
      raceHues.value = own;
      closed.addEventListener("abort", () => {
        if (raceHues.peek() === own) raceHues.value = new Map();
      });
    },
    [`${players}`],
  );
}
