// What the daily deal, a challenge and a posted deal share: attempts at one deal, ranked together.

import { clock, number, ordinal } from "../text/format";
import { type Phrase, t } from "../text/messages";
import { sentence } from "../text/sentences";
import { LinkButton } from "../ui/button";
import {
  type Column,
  movesColumn,
  Note,
  PenaltyNote,
  ProfileLink,
  placeColumn,
  ScoreTable,
} from "./scores";

type Attempt = Protocol.AttemptRow;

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

const losesOnMoves = (row: Attempt, rows: Attempt[]) =>
  rows.some((x) => x.home === row.home && counted(x) === counted(row) && x.place < row.place);

const playerColumn = (goal?: number): Column<Attempt> => ({
  title: t("club.column.player"),
  cell: (row) => (
    <>
      <ProfileLink who={row} />
      <Note>{row.original && t("club.challenge.original")}</Note>
      <Note>{goal && row.goal !== goal && t("race.posted.goal", { goal: row.goal })}</Note>
    </>
  ),
});

/** The deal itself puts a card home, and that takes no time worth telling. */
const hasReachedTime = ({ time, reached, penalty = 0 }: Attempt) =>
  time === null && reached + penalty > 0;

const resultColumn = (rows: Attempt[]): Column<Attempt> => ({
  title: t("club.column.result"),
  cell: (row) => (
    <>
      {row.time === null ? t("club.home", { home: row.home }) : rankedTime(row, rows)}
      <Note>
        {hasReachedTime(row) && t("club.attempt.reached", { time: rankedTime(row, rows) })}
      </Note>
      <PenaltyNote time={row.reached} penalty={row.penalty} />
    </>
  ),
});

interface TableProps {
  label: Phrase;
  rows: Attempt[];
  order: Protocol.Sentence;
  /** Whether the viewer may open the attempts' replays. */
  replays?: boolean;
  /** Of a deal with handicaps. A row with another goal says so. */
  settings?: Protocol.Settings;
}

/** It has the columns that its rows fill. */
export function AttemptTable({ label, rows, order, replays, settings }: TableProps) {
  const hasPoints = rows.some(({ points }) => points != null);
  const movesMatter = settings?.rank_by !== "time" || rows.some((row) => losesOnMoves(row, rows));
  const moves = movesColumn(hasPoints && !movesMatter ? "optional" : undefined);
  const columns: Column<Attempt>[] = [
    placeColumn(),
    playerColumn(settings?.goal),
    resultColumn(rows),
    moves,
  ];
  if (rows.some(({ streak }) => streak))
    columns.push({
      title: t("club.column.streak"),
      cell: ({ streak }) => number(streak ?? 0),
      look: "optional",
    });
  if (hasPoints)
    columns.push({ title: t("club.column.points"), cell: ({ points }) => number(points ?? 0) });
  if (replays)
    columns.push({
      title: t("club.column.game"),
      cell: ({ match }) => match && <a href={`m/${match}`}>{t("club.daily.replay")}</a>,
    });
  return (
    <>
      <ScoreTable label={label} rows={rows} columns={columns} />
      {rows.length > 1 && <p class="muted">{sentence(order)}</p>}
    </>
  );
}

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
