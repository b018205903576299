// A player's figures in words, for a board's caption and for lists of places.

import { clock, number } from "../text/format";
import { t } from "../text/messages";

/** `12 home`, or `12 of 26 home` for a player whose goal is not the race's. */
export const homeText = ({ home, goal }: Standing, raceGoal: number) =>
  goal === raceGoal ? t("viewer.home", { home }) : t("viewer.homeOfOwn", { home, goal });

/** A finisher's time, or what became of another player who is done. */
export function resultText({ status, ended, time }: Standing) {
  const how = ended ?? status;
  return how === "finished" || how === "racing" ? clock(time ?? 0) : t(`viewer.ended.${how}`);
}

export const penaltyText = ({ penalty }: Standing) =>
  penalty ? t("viewer.penalty", { time: clock(penalty) }) : null;

/** The one figure that a place goes by. */
export function placeFigure(row: Standing, rules: RaceRules) {
  const { status, home, goal, moves } = row;
  if (status === "finished")
    return rules.rank_by === "moves" ? t("viewer.moves", { count: moves }) : resultText(row);
  return goal === rules.goal ? number(home) : t("viewer.ofOwn", { home, goal });
}
