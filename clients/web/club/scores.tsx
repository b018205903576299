// Tables of players and their figures, and the server's words about them.

import type { ComponentChildren } from "preact";
import { server } from "../net/connection";
import { clock, number } from "../text/format";
import { type Phrase, t } from "../text/messages";
import { sentence } from "../text/sentences";
import { Button } from "../ui/button";
import { Name } from "../ui/names";
import { saveFile } from "../ui/save-file";
import "./scores.css";

export interface Column<Row> {
  title: Phrase;
  cell: (row: Row) => ComponentChildren;
  /** Classes: an `optional` column is left out on a phone, and a `crowded` one on a small phone. */
  look?: string;
}

interface TableProps<Row> {
  label: Phrase;
  rows: Row[];
  /** The first is a place, and the second names the row. */
  columns: Column<Row>[];
  /** By default, the row's player. */
  rowKey?: (row: Row) => string | number;
  /** Which row to mark as the viewer's. By default, that of their player. */
  isOwn?: (row: Row) => boolean;
}

const playerOf = (row: object) => (row as Partial<Who>).player ?? "";
const isViewers = (row: object) => playerOf(row) === server.player;

export const ScoreTable = <Row extends object>(props: TableProps<Row>) => (
  // biome-ignore lint/a11y/useSemanticElements lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
  <div class="scrolling" tabIndex={0} role="group" aria-label={props.label}>
    <table class="standings">
      <thead>
        <tr>
          {props.columns.map(({ title, look }) => (
            <th key={title} class={look} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {props.rows.map((row) => (
          <tr
            key={(props.rowKey ?? playerOf)(row)}
            class={(props.isOwn ?? isViewers)(row) ? "you" : undefined}
          >
            {props.columns.map(({ title, cell, look }, index) =>
              index === 1 ? (
                <th key={title} class={look} scope="row">
                  {cell(row)}
                </th>
              ) : (
                <td key={title} class={look}>
                  {cell(row)}
                </td>
              ),
            )}
          </tr>
        ))}
      </tbody>
    </table>
  </div>
);

/** A second, smaller line in a cell. */
export const Note = ({ children }: { children: ComponentChildren }) =>
  children ? <small class="muted">{children}</small> : null;

export const ProfileLink = ({ who }: { who: Who }) =>
  (who.kind ?? "person") === "person" ? (
    <a class="person" href={`p/${who.player}`}>
      <Name who={who} />
    </a>
  ) : (
    <Name who={who} />
  );

export const placeColumn = (): Column<{ place: number }> => ({
  title: t("club.column.place"),
  cell: ({ place }) => number(place),
});

export const placeAndPlayer = (): Column<Who & { place: number }>[] => [
  placeColumn(),
  { title: t("club.column.player"), cell: (row) => <ProfileLink who={row} /> },
];

export const movesColumn = (look?: string): Column<{ moves: number }> => ({
  title: t("club.column.moves"),
  cell: ({ moves }) => number(moves),
  look,
});

/** Says what a time is made of, if wasted moves have added to it. */
export const PenaltyNote = ({ time, penalty = 0 }: { time: number; penalty?: number }) => (
  <Note>{penalty > 0 && t("club.penalty", { time: clock(time), penalty: clock(penalty) })}</Note>
);

type Result = Pick<Protocol.Player, "time" | "home" | "result"> &
  Partial<Pick<Protocol.Player, "penalty" | "helped">>;

/** A finisher's time; for the others, the cards home and what the server says became of them. */
export const resultColumn = (): Column<Result> => ({
  title: t("club.column.result"),
  cell: ({ time, home, result, helped, penalty = 0 }) => (
    <>
      {time === null ? t("club.home", { home }) : clock(time + penalty)}
      {time === null ? (
        <Note>{result && sentence(result)}</Note>
      ) : (
        <PenaltyNote time={time} penalty={penalty} />
      )}
      <Note>{helped && t("club.helped")}</Note>
    </>
  ),
});

export const ratingText = (rating: number, provisional = false) =>
  t(provisional ? "club.rating.provisional" : "club.rating.settled", {
    rating: number(rating, { useGrouping: false }),
  });

export function RatingCell({ verdict }: { verdict?: Protocol.RatingChange | Protocol.PastMatch }) {
  if (verdict?.too_fast) return <Note>{t("club.tooFast")}</Note>;
  if (!verdict || verdict.rating === null || verdict.change === null) return <>–</>;
  const { rating, change } = verdict;
  return (
    <>
      {ratingText(rating, "provisional" in verdict && verdict.provisional)}
      <small class={change < 0 ? "problem" : "gain"}>
        {number(change, { signDisplay: "always" })}
      </small>
    </>
  );
}

/** How something ended, and what explains its places. */
export const Reasons = ({ outcome }: { outcome?: Protocol.Outcome | null }) =>
  outcome?.reasons.length ? (
    <p class="muted reasons">{outcome.reasons.map(sentence).join(" ")}</p>
  ) : null;

interface DownloadProps {
  /** Of a match, a party, a series or a tournament. */
  code: string;
  /** Asks for a party's first series, which has the party's code. */
  series?: boolean;
  look?: string;
}

/** The server writes the file, so it is the one that `skippy results` prints. */
export function DownloadCsv({ code, series = false, look }: DownloadProps) {
  async function save() {
    const { csv = "" } = await server.ask("results", { code, series, csv: true });
    saveFile(`skippy-${code}.csv`, csv, "text/csv");
  }
  return (
    <Button look={look} onPress={save}>
      {t("club.downloadCsv")}
    </Button>
  );
}
