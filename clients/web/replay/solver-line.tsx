// A line of the solver's from a position, to step through.

import { useComputed } from "@preact/signals";
import { useOwned } from "../base/lifetime";
import { play } from "../rules/board";
import { number } from "../text/format";
import { type Phrase, t } from "../text/messages";
import { Dialog } from "../ui/dialog";
import { BoardPicture } from "../viewer/gallery";
import { Playback } from "./playback";
import { Timeline } from "./timeline";

const MOVE_TAKES = 700;

interface LineProps {
  title: Phrase;
  deal: Deal;
  board: Board;
  line: Move[];
}

function boardsAlong({ deal, board, line }: LineProps) {
  const boards = [board];
  for (const [n, move] of line.entries())
    boards.push(play(boards[n], move, deal.stock.at(-boards[n].stock)));
  return boards;
}

const movesBy = (at: number) => Math.floor(at / MOVE_TAKES);

export function SolverLine(props: LineProps) {
  const { title, line } = props;
  const boards = useOwned(() => boardsAlong(props), []);
  const stops = () => boards.map((_, n) => n * MOVE_TAKES);
  const playback = useOwned((closed) => new Playback(line.length * MOVE_TAKES, stops, closed), []);
  const made = useComputed(() => movesBy(playback.at.value)).value;
  const label = (at: number) =>
    t("replay.time", { at: number(movesBy(at)), whole: number(line.length) });
  return (
    <Dialog title={title} wide>
      <div class="solver-line felt">
        <div class="stage">
          <BoardPicture
            board={boards[made]}
            animate={playback.animates}
            hinted={line[made]?.split("-")}
          />
        </div>
        <Timeline playback={playback} label={label} />
      </div>
    </Dialog>
  );
}
