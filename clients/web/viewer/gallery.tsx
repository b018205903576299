// Several boards at once, as large as they fit.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { useOwned, useWork } from "../base/lifetime";
import { pitchFor } from "../board/layout";
import { BoardView } from "../board/view";
import { RacerMarks } from "../race/form";
import { shareOfGoal } from "../race/goals";
import { shownName } from "../text/bots";
import { facts } from "../text/format";
import { isolate, t } from "../text/messages";
import { hue } from "../ui/colours";
import { Name } from "../ui/names";
import { Bar } from "../ui/panels";
import { homeText, penaltyText, resultText } from "./figures";
import "./gallery.css";

// In pixels. A tile up to one of these widths gets a tighter caption.
const [CAPTION_HEIGHT, NARROW_TILE, TINY_TILE] = [44, 440, 260];

export interface Exhibit {
  row: Standing;
  board: Board;
}

interface PictureProps {
  board: Board;
  animate: boolean;
  /** Places to mark as a hint does. */
  hinted?: Place[];
}

/** A board that is only looked at. */
export function BoardPicture({ board, animate, hinted = [] }: PictureProps) {
  const holder = useRef<HTMLDivElement>(null);
  const view = useOwned((closed) => new BoardView(closed), []);
  useWork(() => holder.current?.replaceChildren(view.element), []);
  useWork(() => view.show(board, animate), [board]);
  useWork(() => view.mark("hinted", hinted), [`${hinted}`]);
  return <div ref={holder} aria-hidden="true" />;
}

interface TileOptions {
  /** The race's own. A row may have another. */
  goal: number;
  animate: boolean;
  /** The seconds by which the boards are late. */
  delay?: number;
  /** Called when a board is pressed. */
  onPress?: (player: string) => void;
  /** A control for each board's caption. */
  tool?: (player: string) => ComponentChildren;
}

function Tile({ row, board, goal, animate, delay, onPress, tool }: Exhibit & TileOptions) {
  const { player, status, moves } = row;
  const state = status === "racing" ? t("viewer.moves", { count: moves }) : resultText(row);
  return (
    <div class={`tile ${hue(player)}`} data-player={player}>
      <div class="caption">
        <Name who={row} />
        <span class="tile-figures">{facts(homeText(row, goal), state, penaltyText(row))}</span>
        {tool ? tool(player) : <RacerMarks row={row} delay={delay} />}
        <Bar share={shareOfGoal(row)} />
      </div>
      <div class="stage">
        <BoardPicture board={board} animate={animate} />
        {onPress && (
          <button
            type="button"
            class="enlarge"
            aria-label={t("viewer.enlarge", { name: isolate(shownName(row)) })}
            onClick={() => onPress(player)}
          />
        )}
      </div>
    </div>
  );
}

/** The number of columns that gives the largest cards. Of two that tie, the fuller grid wins. */
function bestColumns(boards: number, width: number, height: number) {
  const pitch = (columns: number) =>
    pitchFor(width / columns, height / Math.ceil(boards / columns) - CAPTION_HEIGHT);
  let best = 1;
  for (let columns = 2; columns <= boards; columns++)
    if (pitch(columns) > pitch(best)) best = columns;
  return Math.ceil(boards / Math.ceil(boards / best)) || 1;
}

export function Gallery({ exhibits, ...options }: TileOptions & { exhibits: Exhibit[] }) {
  const element = useRef<HTMLDivElement>(null);
  const size = useSignal({ width: 0, height: 0 });
  useWork((closed) => {
    const observer = new ResizeObserver(([{ contentRect }]) => {
      size.value = contentRect;
    });
    observer.observe(element.current as HTMLElement);
    closed.addEventListener("abort", () => observer.disconnect());
  }, []);
  const { width, height } = size.value;
  const columns = bestColumns(exhibits.length, width, height);
  const tileWidth = width / columns;
  const look = tileWidth > NARROW_TILE ? "" : tileWidth > TINY_TILE ? "tight-tiles" : "tiny-tiles";
  return (
    <div
      ref={element}
      class={`gallery ${look}`}
      style={{ "--columns": `${columns}`, "--tile-width": `${tileWidth}px` }}
    >
      {exhibits.map((exhibit) => (
        <Tile key={exhibit.row.player} {...exhibit} {...options} />
      ))}
    </div>
  );
}
