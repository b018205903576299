// The review of one's own attempt at a deal that others can still play. It names no card or move.

import { useOpened } from "../base/lifetime";
import { server } from "../net/connection";
import { clock } from "../text/format";
import { t } from "../text/messages";
import { explain } from "../text/sentences";
import { ReviewFigures, Says } from "../ui/review-figures";

const PATIENCE = 60_000;

export function OwnReview({ match }: { match: string }) {
  const ask = () => server.ask("review", { match, early: true }, PATIENCE);
  const { value, error } = useOpened(ask, [match]);
  const review = value?.review.players.find(({ player }) => player === server.player);
  if (!review)
    return (
      <p class={error ? "problem" : "muted"} role="status">
        {error ? t("ui.sentence", { text: explain(error) }) : t("club.review.waiting")}
      </p>
    );
  const { costly = [], says = [] } = review.coaching ?? {};
  return (
    <>
      <ReviewFigures review={review} />
      {costly.map((place) => (
        <p key={place.kind + place.n}>
          <span class="chip">{clock(place.at)}</span> <Says sentences={place.says} />
        </p>
      ))}
      <p class="muted">
        <Says sentences={says} />
      </p>
    </>
  );
}
