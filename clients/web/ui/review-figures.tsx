// The part of a player's review that needs no record: its figures, and the solver's sentences.

import { rich, t } from "../text/messages";
import { sentence } from "../text/sentences";
import "./review-figures.css";

export const Says = ({ sentences }: { sentences: Protocol.Sentence[] }) => (
  <>{sentences.map(sentence).join(" ")}</>
);

interface FiguresProps {
  review: Protocol.PlayerReview;
  /** For a game that reached the goal. */
  par?: number | null;
}

export function ReviewFigures({ review, par }: FiguresProps) {
  const { score, moves, wasted, undos, pace } = review;
  const [until, home] = pace.at(-1) ?? [0, 1];
  const aMinute = until ? Math.round(((home - 1) * 60_000) / until) : 0;
  const side = ["under", "level", "over"][Math.sign(moves - (par ?? 0)) + 1];
  return (
    <div class="review-figures">
      <p class="play-score">
        {score === null ? t("ui.review.noScore") : rich("ui.review.score", { score })}
      </p>
      <ul>
        <li>
          {par
            ? rich("ui.review.movesAgainstPar", { moves, side, by: Math.abs(moves - par) })
            : rich("ui.review.moves", { moves })}
        </li>
        <li>{rich("ui.review.wasted", { wasted })}</li>
        <li>{rich("ui.review.undos", { undos })}</li>
        <li>{rich("ui.review.pace", { cards: aMinute })}</li>
      </ul>
    </div>
  );
}
