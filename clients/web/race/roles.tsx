// Who runs a party, as the server names them: the owner, the co-hosts and a stand-in.

import { server } from "../net/connection";
import type { Match } from "../net/match";
import { isolate, t } from "../text/messages";

export function roleOf({ owner, cohosts, host, stand_in }: MatchState, player: string) {
  if (player === owner) return "owner";
  if (cohosts.includes(player)) return "cohost";
  if (player === stand_in) return "standIn";
  // A guest is not told who owns the party.
  return !owner && player === host ? "host" : null;
}

export function Role({ state, player }: { state: MatchState; player: string }) {
  const role = roleOf(state, player);
  return role && <span class="chip role">{t(`race.role.${role}`)}</span>;
}

/** The name of a player, or of someone else at the party. */
export const nameOf = ({ state, party }: Match, player: string) =>
  [...state.players, ...(party?.members ?? [])].find((row) => row.player === player)?.name;

/** A sentence on who stands in, or null. */
export function aboutStandIn(match: Match) {
  const { stand_in: standIn, owner } = match.state;
  if (!standIn) return null;
  const [name, away] = [nameOf(match, standIn), nameOf(match, owner)];
  if (standIn === server.player)
    return away ? t("race.standIn.youFor", { owner: isolate(away) }) : t("race.standIn.you");
  if (!name) return null;
  return away
    ? t("race.standIn.otherFor", { name: isolate(name), owner: isolate(away) })
    : t("race.standIn.other", { name: isolate(name) });
}

/** False in a race against recorded games alone, which has no chat, host or evening. */
export function hasCompany({ origin, players }: MatchState) {
  if (["daily", "posted", "practice"].includes(origin.kind)) return false;
  return origin.kind !== "ghost" || players.filter(({ kind }) => kind === "person").length > 1;
}
