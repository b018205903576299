// The playing screen, shared by races and games alone: figures, board, a line for messages, and
// tools. Each part has room of its own, so that nothing covers a card while the game is on.

import { useComputed, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { useOwned } from "../base/lifetime";
import { isStuck } from "../rules/stuck";
import { number } from "../text/format";
import { type Phrase, rich, t } from "../text/messages";
import { Button } from "../ui/button";
import { askFirst } from "../ui/dialog";
import { Brand, CommonTools, useTitle } from "../ui/page";
import { Toasts, toast } from "../ui/toast";
import { Stage } from "./stage";
import type { Table } from "./table";

interface FigureProps {
  value: Phrase | null;
  caption: Phrase;
  look?: string;
}

export const Figure = ({ value, caption, look = "" }: FigureProps) => (
  <div class={`figure ${look}`}>
    <b dir="ltr">{value ?? "–"}</b>
    <small>{caption}</small>
  </div>
);

interface Playing {
  table: Table;
  onResign: () => unknown;
}

// The parts that change with each move are components of their own, so that a move redraws no more.

function Home({ game }: { game: Game | null }) {
  const home = game && (`${number(game.position.board.home)}/${number(game.goal)}` as Phrase);
  return <Figure value={home} caption={t("play.figure.home")} />;
}

const Moves = ({ game }: { game: Game | null }) => (
  <Figure
    value={game && number(game.moves)}
    caption={t("play.figure.moves", { count: game?.moves ?? 0 })}
  />
);

function Undo({ table }: { table: Table }) {
  // It is only dimmed, so that a press can say why not.
  const isRefused = useComputed(() => !table.game?.active || !!table.game.undoRefusal()).value;
  return (
    <Button look="repeatable" icon="undo" aria-disabled={isRefused} onPress={() => table.undo()}>
      {t("play.undo")}
    </Button>
  );
}

function Resign({ table, onResign }: Playing) {
  const isOn = useComputed(() => !!table.game?.active).value;
  // The question goes once the game is over.
  const whileOn = useOwned((closed) => closed, [isOn]);
  const question = { title: t("play.resign.title"), text: t("play.resign.text") };
  const ask = () => askFirst({ ...question, agree: t("play.resign"), action: onResign }, whileOn);
  return (
    <Button icon="flag" disabled={!isOn} onPress={ask}>
      {t("play.resign")}
    </Button>
  );
}

function Stuck({ table, onResign, rescue }: Playing & Pick<ScreenProps, "rescue">) {
  const { game } = table;
  const board = game?.active ? game.position.board : null;
  const deadEnd = useSignal<Board | null>(null);
  useEffect(() => {
    const search = new AbortController();
    if (board)
      isStuck(board, search.signal).then((stuck) => {
        if (stuck) deadEnd.value = board;
      });
    return () => search.abort();
  }, [board]);
  return (
    <div role="status">
      {board && deadEnd.value === board && (
        <div class="notice asking stuck">
          <p>{rich("play.stuck")}</p>
          {rescue}
          {!rescue && !game?.undoRefusal() && (
            <Button look="primary" onPress={() => table.undo()}>
              {t("play.undo")}
            </Button>
          )}
          {!rescue && <Button onPress={onResign}>{t("play.resign")}</Button>}
        </div>
      )}
    </div>
  );
}

interface ScreenProps extends Playing {
  title: Phrase;
  /** The `Figure` of the clock, and one more after the counts, such as the player's place. */
  time: ComponentChildren;
  place?: ComponentChildren;
  /** Takes the place of the plain count of moves. */
  moves?: ComponentChildren;
  /** A button that gets a stuck player out, in the place of Undo and Resign. */
  rescue?: ComponentChildren;
  /** Elements with the classes `rivals` and `reactions`. */
  rivals?: ComponentChildren;
  /** Buttons between "All home" and "Resign". */
  tools?: ComponentChildren;
  /** Elements with the class `notice`, such as a split. The last lies on top, and a toast on that. */
  notices?: ComponentChildren;
  /** Likewise, but these lie under the notice that the player is stuck. */
  news?: ComponentChildren;
  /** Lies over the board, so it is only for before the deal and after the game. */
  cover?: ComponentChildren;
  onHint?: () => void;
  look?: string;
}

export function PlayingScreen(props: ScreenProps) {
  const { title, table, onResign, onHint = () => toast(t("play.hint.none")) } = props;
  useTitle(title);
  return (
    <main class={`table felt ${props.look ?? ""}`}>
      <h1 class="unseen">{title}</h1>
      <div class="figures">
        <Brand />
        {props.time}
        <Home game={table.game} />
        {props.moves ?? <Moves game={table.game} />}
        {props.place}
      </div>
      {props.rivals}
      <Stage table={table} onHint={onHint}>
        {props.cover}
      </Stage>
      <div class="message-line">
        {props.news}
        <Stuck table={table} onResign={onResign} rescue={props.rescue} />
        {props.notices}
        <Toasts />
      </div>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a clicked tool must not keep the focus, or the space bar would press it and not draw */}
      <div class="tools" onMouseDown={(event) => event.preventDefault()}>
        <Undo table={table} />
        <Button icon="home" onPress={() => table.sendAllHome()}>
          {t("play.allHome")}
        </Button>
        {props.tools}
        <Resign table={table} onResign={onResign} />
        <CommonTools />
      </div>
    </main>
  );
}
