// What a racer's moves cost: time past an allowance, or the race itself where the fewest win.

import { useComputed } from "@preact/signals";
import { useBriefly } from "../base/lifetime";
import type { Match } from "../net/match";
import { Figure } from "../play/screen";
import { clock, number } from "../text/format";
import { t } from "../text/messages";

/** The free moves are counted down from this many. */
const WARNED_FROM = 30;
const NOTICE_LASTS = 7000;

const freeMoves = ({ moves, per_card }: Protocol.Allowance, goal: number) =>
  moves + per_card * goal;

/** The rule in one sentence, for this player's goal. Null if moves cost nothing. */
export function aboutMoves({ state: { allowance, settings }, you }: Match) {
  const { goal } = you ?? settings;
  if (settings.rank_by === "moves") return t("race.countdown.moves", { goal });
  if (!allowance) return null;
  const seconds = allowance.penalty / 1000;
  return t("race.allowance", { free: freeMoves(allowance, goal), seconds });
}

/** By the moves on the screen, ahead of the server's word. Negative once they cost time. */
function movesLeft({ state: { allowance }, seat }: Match) {
  return allowance && seat ? freeMoves(allowance, seat.goal) - seat.moves : Infinity;
}

/** The warning takes the caption's place, since a phone has no room for one more figure. */
export function MovesFigure({ match }: { match: Match }) {
  const { seat, state } = match;
  const [value, left] = [seat && number(seat.moves), movesLeft(match)];
  if (left < 0) {
    const time = clock(-left * (state.allowance?.penalty ?? 0));
    return (
      <Figure
        value={value}
        caption={t("race.figure.penalty", { time })}
        look="decisive warned costly"
      />
    );
  }
  if (left <= WARNED_FROM)
    return (
      <Figure value={value} caption={t("race.figure.free", { left })} look="decisive warned" />
    );
  const look = state.settings.rank_by === "moves" ? "decisive" : "";
  const caption = t("play.figure.moves", { count: seat?.moves ?? 0 });
  return <Figure value={value} caption={caption} look={look} />;
}

/** Says the rule when it begins to matter. A toast would go with the next move. */
export function MovesNotice({ match }: { match: Match }) {
  const stage = useComputed(() => {
    if (!match.seat?.active) return null;
    if (match.state.settings.rank_by === "moves") return "fewest";
    const left = movesLeft(match);
    return left <= 0 ? "spent" : left <= WARNED_FROM ? "low" : null;
  }).value;
  const isShown = useBriefly(stage, NOTICE_LASTS);
  const seconds = (match.state.allowance?.penalty ?? 0) / 1000;
  return (
    <div role="status">
      {isShown && (
        <p class="notice">
          {stage === "spent" ? t("race.allowance.spent", { seconds }) : aboutMoves(match)}
        </p>
      )}
    </div>
  );
}
