// The first rows of a list that may have hundreds.

import { useSignal } from "@preact/signals";
import { t } from "../text/messages";
import { Button } from "../ui/button";

const GROWTH = 8;

/** Gives the rows to show, which take in the player's own, and the button that shows more. */
export function useSome<Row>(all: Row[], atFirst: number, isOwn: (row: Row) => boolean) {
  const limit = useSignal(atFirst);
  const shown = all.filter((row, index) => index < limit.value || isOwn(row));
  const left = all.length - shown.length;
  function showMore() {
    limit.value += GROWTH * atFirst;
  }
  const more = left > 0 && (
    <Button look="quiet" onPress={showMore}>
      {t("tournament.showMore", { left })}
    </Button>
  );
  return [shown, more] as const;
}
