// The order of a race, beside its boards. Pressing a name enlarges that player's board.

import { RacerMarks } from "../race/form";
import { number } from "../text/format";
import { t } from "../text/messages";
import { Name } from "../ui/names";
import { penaltyText, placeFigure } from "./figures";

const MOST_ROWS = 64;
// A longer list is set in tighter rows, and a still longer one in two columns where there is room.
export const ROOMY_ROWS = 16;
const ROWS_IN_ONE_COLUMN = 26;

interface RankingProps {
  /** In order of place. Places that are missing are marked as a gap. */
  rows: Standing[];
  total: number;
  rules: RaceRules;
  /** The seconds by which the rows are late. */
  delay?: number;
  /** The players whose boards are shown. */
  onScreen: string[];
  onChoose: (player: string) => void;
}

export function Ranking({ rows, total, rules, delay, onScreen, onChoose }: RankingProps) {
  const shown = rows.filter((row, index) => index < MOST_ROWS || onScreen.includes(row.player));
  const long = total > ROOMY_ROWS ? "long" : "";
  const split = shown.length > ROWS_IN_ONE_COLUMN ? "two-columns" : "";
  return (
    <ol
      class={`ranking ${long} ${split}`}
      aria-label={t("viewer.places")}
      style={{ "--rows": `${Math.ceil(shown.length / 2)}` }}
    >
      {shown.map((row, index) => {
        const next = shown[index + 1]?.place ?? total + 1;
        const skipped = shown.length < total ? next - row.place - 1 : 0;
        const isMarked = onScreen.length < total && onScreen.includes(row.player);
        return (
          // Keyed by position: a button that moved in mid-click would lose the click and the focus.
          <li key={index} class={isMarked ? "shown" : undefined}>
            <button type="button" onClick={() => onChoose(row.player)}>
              <b>{number(row.place)}</b>
              <Name who={row} />
              <RacerMarks row={row} delay={delay} />
              <span>{placeFigure(row, rules)}</span>
              {!!row.penalty && <small class="problem">{penaltyText(row)}</small>}
            </button>
            {skipped > 0 && <span class="gap">{t("viewer.more", { count: skipped })}</span>}
          </li>
        );
      })}
    </ol>
  );
}
