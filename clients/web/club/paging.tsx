// A long list from the server, a page at a time.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useWork } from "../base/lifetime";
import { t } from "../text/messages";
import { IconButton } from "../ui/button";
import "./club.css";

export function usePaging(limit: number) {
  const offset = useSignal(0);
  function turnTo(next: number) {
    offset.value = next;
  }
  return { fields: { offset: offset.value, limit }, turnTo };
}

interface PagedProps {
  paging: ReturnType<typeof usePaging>;
  /** The request whose rows are shown, which is the last page's until the next has come. */
  asked: { offset?: number } | undefined;
  total: number;
  children: ComponentChildren;
}

export function Paged({ paging: { fields, turnTo }, asked, total, children }: PagedProps) {
  const [offset, limit] = [asked?.offset ?? 0, fields.limit];
  const last = Math.min(offset + limit, total);
  // A ban or an erasure can shorten the list to less than the page that is open.
  useWork(() => offset && offset >= total && turnTo(offset - limit), [offset, total]);
  return (
    <div class="paged">
      {children}
      {total > limit && (
        <div class="row pager">
          <IconButton icon="back" disabled={!offset} onPress={() => turnTo(offset - limit)}>
            {t("club.page.previous")}
          </IconButton>
          <span class="muted">{t("club.page.range", { first: offset + 1, last, total })}</span>
          <IconButton icon="forward" disabled={last === total} onPress={() => turnTo(last)}>
            {t("club.page.next")}
          </IconButton>
        </div>
      )}
    </div>
  );
}

/** A page of a board, with the player's own row added if it is on another. */
export function withOwnRow<Row extends Who & { place: number }>(page: {
  rows: Row[];
  you: Row | null;
}) {
  const { rows, you } = page;
  if (!you || rows.some(({ player }) => player === you.player)) return rows;
  return you.place < rows[0]?.place ? [you, ...rows] : [...rows, you];
}
