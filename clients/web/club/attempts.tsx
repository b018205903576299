// What the daily deal, a challenge and a posted deal share: attempts at one deal, ranked together.

import { clock, number, ordinal } from "../text/format";
import { type Phrase, t } from "../text/messages";
import { LinkButton } from "../ui/button";
import { type Column, Note, PenaltyNote } from "./scores";

type Attempt = Protocol.DailyRow | Protocol.ChallengeRow | Protocol.DealRow;

const counted = ({ reached, penalty = 0 }: Attempt) => reached + penalty;
const seconds = (row: Attempt) => Math.floor(counted(row) / 1000);

/** The time that a row is ranked by. It has milliseconds where they decide between two rows. */
function rankedTime(row: Attempt, rows: Attempt[]) {
  const isClose = (other: Attempt) =>
    other.home === row.home && counted(other) !== counted(row) && seconds(other) === seconds(row);
  if (!rows.some(isClose)) return clock(counted(row));
  const fraction = number((counted(row) % 1000) / 1000, { minimumFractionDigits: 3 });
  return `${clock(counted(row))}${fraction.slice(1)}` as Phrase;
}

export const attemptColumn = (rows: Attempt[]): Column<Attempt> => ({
  title: t("club.column.result"),
  cell: (row) => (
    <>
      {row.time === null ? t("club.home", { home: row.home }) : rankedTime(row, rows)}
      <Note>{row.time === null && t("club.attempt.reached", { time: rankedTime(row, rows) })}</Note>
      <PenaltyNote time={row.reached} penalty={row.penalty} />
    </>
  ),
});

/** The values of a message that tells a player their place, and whether they share it. */
export const ownPlace = (you: Attempt, rows: Attempt[], total: number) => ({
  shared: `${rows.some(({ place, player }) => place === you.place && player !== you.player)}`,
  place: ordinal(you.place),
  total,
});

/** Stands in for the button that starts an attempt, while the one that counts is unfinished. */
export const BackToAttempt = ({ match }: { match: string }) => (
  <LinkButton href={`m/${match}`} look="primary large">
    {t("club.attempt.back")}
  </LinkButton>
);
