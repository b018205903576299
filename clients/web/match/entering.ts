// What opening a match's address does: show its replay, or come in to race or to watch.

import { recall } from "../base/storage";
import { server } from "../net/connection";
import { Match } from "../net/match";
import { isPassing } from "../net/refusal";
import { playCues } from "../race/cues";
import { tellNews } from "../race/news";
import { enterHeat } from "../tournament/heat";
import { hasChosenName } from "../ui/own-name";
import type { Visit } from "../ui/router";
import { toastError } from "../ui/toast";

/** An attempt at a deal that others can still play has no replay yet. */
export const isClosedDaily = ({ phase, origin, seed }: MatchState) =>
  phase === "finished" && origin.kind === "daily" && !seed;

/** In a lobby the address is the invite, so the history notes that this tab only watches. */
export const asksToWatch = (query: URLSearchParams): boolean =>
  query.has("watch") || !!history.state?.watching;

/** Gives a match that has been entered, or is at its door; or else the state of one to look back on. */
export async function enter({ param, query }: Visit, closed: AbortSignal) {
  const wantsToWatch = asksToWatch(query);
  const state: MatchState = await server.ask("look", { match: param });
  const isOver = state.phase === "finished";
  // A racer who was away at the finish has not seen the results yet.
  const isReturning = state.seated && !`${query}` && recall("race", "") === state.match;
  // Spectators who are shown the race late have not reached the finish yet.
  const isBehind = wantsToWatch && state.delayed_until !== null;
  const hasReplay = isOver && state.starts_at !== null && state.may.includes("record");
  const wantsLive = query.has("results") || isReturning || isBehind;
  const isSealedAttempt = isOver && !!state.posted_in && !hasReplay;
  if (closed.aborted || isClosedDaily(state) || isSealedAttempt || (hasReplay && !wantsLive))
    return state;

  const match = new Match(state, closed);
  playCues(match, closed);
  if (state.seated && match.may("join")) await match.join();
  else if (isOver && !isBehind) await match.watch({ offset: 0, skip_delay: true });
  else if (wantsToWatch) await match.watch();
  else if (state.tournament) await enterHeat(match);
  else if (state.phase !== "racing" && match.may("join") && hasChosenName())
    // The door says what is left to do if the seat has gone meanwhile.
    await match.join().catch(async (error) => {
      if (isPassing(error)) throw error;
      match.seenFromOutside(await match.ask("look"));
    });
  tellNews(match, closed);
  if (history.state?.even && match.may("even_out")) await match.ask("even_out").catch(toastError);
  if (history.state?.ready && match.may("ready") && !match.you?.ready)
    match.ask("ready").catch(() => {});
  return match;
}
