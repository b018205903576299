// Finding one's way in a tournament's state.

import type { Tournament } from "../net/tournaments";

export const asWho = ({ player, name, level }: Protocol.TournamentEntrant): Who => ({
  player,
  name,
  kind: level ? "bot" : "person",
});

/** Nothing for a match that was set aside to be raced again. */
export const findHeat = (state: Tournament | undefined, match: string) =>
  state?.rounds.flat().find((heat) => heat.match === match);

export const entrantsAmong = ({ entrants }: Tournament, players: string[]) =>
  entrants.filter(({ player }) => players.includes(player)).map(asWho);

/** `sought` is in small letters. */
export const isNamed = (who: { name: string } | undefined, sought: string) =>
  !!who?.name.toLowerCase().includes(sought);
