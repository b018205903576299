// A board that is played on, by pointer and by keys.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { useOwned, useWork } from "../base/lifetime";
import { useKeys } from "../ui/keys";
import { keyboardFor } from "./keyboard";
import { playByPointer } from "./pointer";
import { Table } from "./table";
import "./table.css";

/** The table at which a game is played. Until there is a game, it is bare. */
export function useTable(game: Game | null) {
  const table = useOwned((closed) => new Table(closed), []);
  useWork((closed) => game && table.start(game, closed), [game]);
  return table;
}

interface StageProps {
  table: Table;
  /** Called by the key for a hint. */
  onHint?: () => void;
  /** Lies over the board, so it is only for before the deal and after the game. */
  children?: ComponentChildren;
}

export function Stage({ table, onHint, children }: StageProps) {
  const holder = useRef<HTMLDivElement>(null);
  const press = useOwned(() => keyboardFor(table), [table]);
  useKeys((event) => press(event, onHint));
  useWork(() => {
    holder.current?.replaceChildren(table.view.element);
    playByPointer(table);
  }, [table]);
  return (
    <div class="stage">
      <div ref={holder} class={table.game ? undefined : "undealt"} />
      <div class="cover">{children}</div>
      <p class="unseen" aria-live="polite">
        {table.spoken}
      </p>
    </div>
  );
}
