// What the overlay's panel says at any moment: a heading, the clock, and its lines.

import { DAY } from "../base/timers";
import { LEADERS, WHOLE_FIELD } from "../net/live-boards";
import type { Tournament } from "../net/tournaments";
import { hasHandicaps, shareOfGoal } from "../race/goals";
import { scoreText, teamsOf } from "../race/teams";
import { headlineOf } from "../text/bots";
import { clock, facts } from "../text/format";
import { type Phrase, t } from "../text/messages";
import { sentence } from "../text/sentences";
import { penaltyText, placeFigure } from "../viewer/figures";
import type { Programme } from "./programme";

export interface Entry {
  who: Who;
  place?: number;
  figure?: Phrase | null;
  penalty?: Phrase | null;
  /** Of the way to the player's goal. */
  share?: number;
  /** In a race: the row, and the seconds by which it is late. */
  marks?: { row: Standing; delay: number };
}

export interface Card {
  heading: Phrase;
  time?: Phrase;
  entries: Entry[];
  /** How many there are, with those that the server did not send. */
  total?: number;
  teams?: { team: number; place?: number; figure: Phrase }[];
}

/** Which race a match is: its heat, or its round of a series. Nothing for a race by itself. */
export function labelOf({ source, listing }: Programme, match: string) {
  const heat = source.heatOf?.(match);
  if (heat) return sentence(heat.name);
  const { rounds, counted = 0, matches = [] } = listing.value.party ?? {};
  const index = matches.indexOf(match);
  const round = counted + 1 - (matches.length - index);
  if (index < 0 || round < 1) return undefined;
  return rounds ? t("overlay.round", { round, rounds }) : t("overlay.race", { race: round });
}

function lobbyCard(state: MatchState): Card {
  const { players, total, phase } = state;
  const isOver = phase === "finished";
  return {
    heading: isOver ? t("overlay.notRaced") : t("overlay.next"),
    entries: players.map((who) => ({
      who,
      figure: who.ready && !isOver ? t("overlay.ready") : null,
    })),
    total,
    teams: teamsOf(state).map(({ team, size }) => {
      return { team, figure: t("overlay.players", { count: size }) };
    }),
  };
}

/** `elapsed` is as late as the boards are. */
function raceCard(state: MatchState, label: Phrase | undefined, elapsed: number): Card {
  const { phase, players, total, settings } = state;
  if (phase === "lobby" || state.starts_at === null) return lobbyCard(state);
  const isOver = phase === "finished";
  const rows = isOver || total <= WHOLE_FIELD ? players : players.slice(0, LEADERS);
  const entries = rows.map((row) => {
    const own = placeFigure(row, settings);
    const figure = !isOver && row.status === "resigned" ? facts(t("overlay.out"), own) : own;
    return {
      who: row,
      place: row.place,
      figure,
      penalty: penaltyText(row),
      share: shareOfGoal(row),
      marks: { row, delay: settings.spectator_delay },
    };
  });
  const sides = teamsOf(state).map(({ team, place, score }) => {
    return { team, place, figure: scoreText(score) };
  });
  const card = { entries, total, teams: sides };
  if (isOver)
    return { ...card, heading: label ? t("overlay.resultsOf", { label }) : t("overlay.results") };
  if (elapsed < 0)
    return { ...card, heading: facts(label, t("overlay.startsIn")), time: clock(999 - elapsed) };
  return { ...card, heading: label ?? aim(state), time: clock(elapsed) };
}

function aim(state: MatchState) {
  const { goal, rank_by } = state.settings;
  if (rank_by === "moves") return t("overlay.aim.moves");
  return hasHandicaps(state) ? t("overlay.aim.own") : t("overlay.aim.time", { goal });
}

const points = (count: number) => t("overlay.points", { count });

const partyCard = ({ table, teams, outcome }: Protocol.PartyState): Card => ({
  heading: headlineOf(outcome),
  entries: table.map((who) => ({ who, place: who.place, figure: points(who.points) })),
  teams: teams?.map((row) => ({ team: row.team, place: row.place, figure: points(row.points) })),
});

function tournamentCard(tournament: Tournament, now: number): Card {
  const { phase, cancelled, standings, entrants, starts_at: start } = tournament;
  if (cancelled) return { heading: t("overlay.calledOff"), entries: [] };
  if (phase === "finished") {
    const entries = standings.map((who) => ({ who, place: who.place }));
    return { heading: t("overlay.finalPlaces"), entries };
  }
  const entries = entrants
    .filter(({ status }) => status === "in")
    .map((who) => ({ who, figure: who.seed ? t("overlay.seed", { seed: who.seed }) : null }));
  if (phase === "running")
    return { heading: tournament.on_hold ? t("overlay.paused") : t("overlay.stillIn"), entries };
  if (start === null) return { heading: t("overlay.signUp"), entries };
  return { heading: t("overlay.startsIn"), time: untilStart(start - now), entries };
}

const untilStart = (wait: number) =>
  wait < DAY ? clock(999 + wait) : t("overlay.days", { count: Math.floor(wait / DAY) });

/** A party's table, or a tournament's entrants or final places. Nothing if there is neither. */
export function tableCard({ listing, now }: Programme) {
  const { party, tournament } = listing.value;
  if (party?.table.length) return partyCard(party);
  return tournament && tournamentCard(tournament, now.value);
}

/** The race that has just ended, or else the match that is watched. */
export function matchCard(programme: Programme) {
  const live = programme.onAir.value;
  const state = (programme.justEnded ?? live?.match)?.state;
  const elapsed = programme.isRunning ? (live?.elapsed(programme.now.value) ?? 0) : 0;
  return state && raceCard(state, labelOf(programme, state.match), elapsed);
}
