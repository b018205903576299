// Turns what a player does into gestures of a game, with autoplay and the automatic finish.

import { batch, signal, untracked } from "@preact/signals";
import { effectUntil } from "../base/lifetime";
import { recall, remember } from "../base/storage";
import { BoardView } from "../board/view";
import {
  autoplay,
  bestMove,
  finishingMoves,
  heldAfter,
  nextHome,
  sendAllHome,
} from "../rules/assists";
import { BARE, isLegal, targets, top } from "../rules/board";
import { DRAW, FACE_DOWN, PLACES } from "../rules/cards";
import { language } from "../text/language";
import { type Phrase, t } from "../text/messages";
import { options } from "../ui/options";
import { sound, soundCards } from "../ui/sound";
import { clearToast, toast } from "../ui/toast";
import { cardName, describe, placeName, whyNot } from "./wording";

export class Table {
  readonly view: BoardView;
  /** The latest move, for screen readers. */
  readonly spoken = signal("");
  /** The place whose card the keyboard has picked up. */
  lifted: Place | null = null;
  #game = signal<Game | null>(null);
  #held = new Set<Card>();
  #suggested: Move | null = null;
  #justUndone = false;
  #labelled = { board: BARE, locale: "" };

  constructor(closed: AbortSignal) {
    this.view = new BoardView(closed);
    // An effect runs at once, so a move is in the page before its event handler returns.
    effectUntil(closed, () => {
      const [board, { locale }] = [this.game?.position.board, language.value];
      if (board) untracked(() => this.#show(board, locale));
    });
    effectUntil(closed, () => {
      if (this.game && !this.game.active) untracked(() => this.lift(null));
    });
  }

  /** Null until the cards are dealt. */
  get game() {
    return this.#game.value;
  }

  start(game: Game, closed: AbortSignal) {
    const saved = recall("held", { id: "", cards: [] });
    this.#held = new Set(saved.id === game.id ? saved.cards : []);
    game.turned?.listen(closed, () => {
      const drawn = top(game.position.board, "w");
      if (drawn && drawn !== FACE_DOWN)
        this.spoken.value = t("play.spoken.turned", { card: cardName(drawn) });
      if (!this.#justUndone) this.#assist(game);
    });
    this.#game.value = game;
  }

  /** A click or its key: put down the lifted card here, or play this place's card. */
  activate(place: Place) {
    const { board } = this.view;
    if (this.lifted === place) return this.lift(null);
    if (this.lifted) return this.move(this.lifted, place);
    const move = this.#suggested?.startsWith(`${place}-`)
      ? this.#suggested
      : bestMove(board, place);
    const card = top(board, place);
    if (move) this.#play([move]);
    else if (card && card !== FACE_DOWN)
      this.#refuse(place, t("play.no.use", { card: cardName(card) }));
    else this.move(place, "w");
  }

  move(source: Place, target: Place) {
    const { board } = this.view;
    if (isLegal(board, `${source}-${target}`)) this.#play([`${source}-${target}`]);
    else this.#refuse(source, whyNot(board, source, target));
  }

  moveToKind(source: Place, kind: "c" | "f") {
    const target = targets(this.view.board, source).find((place) => place[0] === kind);
    if (target || source === "s" || !top(this.view.board, source))
      this.move(source, target ?? `${kind}1`);
    else this.#refuse(source, kind === "c" ? t("play.no.freeCell") : t("play.no.foundation"));
  }

  lift(place: Place | null) {
    this.lifted = place && top(this.view.board, place) ? place : null;
    this.view.mark("lifted", [this.lifted ?? ""]);
    this.inspect();
  }

  sendAllHome() {
    const moves = sendAllHome(this.view.board);
    if (moves.length) this.#play(moves);
    else if (this.game?.active) toast(t("play.allHome.none"));
  }

  undo() {
    const { game } = this;
    if (!game?.active) return;
    const reason = game.undoRefusal();
    if (reason) return toast(reason);
    const { board, gestures } = game.position;
    this.#hold(game, heldAfter(this.#held, board, gestures.at(-1) ?? [], true));
    this.#act(game, true, () => game.undo());
    this.spoken.value = t("play.spoken.undone", { home: game.position.board.home });
  }

  /** Point a move out; a click on its card then makes it. */
  suggest(move: Move | null) {
    this.#suggested = move;
    this.view.mark("hinted", move === DRAW ? ["s"] : (move?.split("-") ?? []));
    if (move) toast(move === DRAW ? t("play.hint.draw") : t("play.move", this.#inWords(move)));
  }

  /** Light up a card's twin, the cards that can go home next, and where the top card may go. */
  inspect(place?: Place, card?: HTMLElement) {
    const { board, cards } = this.view;
    const source = this.lifted ?? (place && card && card === cards[place].at(-1) ? place : null);
    this.view.mark("legal", source ? targets(board, source) : []);
    this.view.element.classList.toggle("inspected", card !== undefined);
    this.view.markCards("twin", card ? `[data-card="${card.dataset.card}"]` : "", card);
  }

  #inWords(move: Move) {
    const [source, target] = move.split("-");
    return { card: cardName(top(this.view.board, source)), place: placeName(target) };
  }

  #refuse(place: Place, reason: Phrase) {
    if (!this.game?.active) return;
    this.lift(null);
    this.view.shake(place);
    sound("refused");
    toast(reason);
  }

  #play(chosen: Move[]) {
    const { game } = this;
    if (!game?.active) return;
    const { board } = game.position;
    const moves = chosen.slice(0, game.goal - board.home);
    const reason = game.playRefusal?.(moves);
    if (reason) return this.#refuse(moves[0].split("-")[0], reason);
    this.#hold(game, heldAfter(this.#held, board, moves));
    const words = this.#inWords(moves[0]);
    this.#act(game, false, () => {
      game.play(moves, false);
      if (moves[0] === DRAW) words.card = cardName(top(game.position.board, "w"));
      this.#assist(game);
    });
    const { home } = game.position.board;
    this.spoken.value =
      moves[0] === DRAW
        ? t("play.spoken.drew", { card: words.card, home })
        : t("play.spoken.moved", { ...words, home });
  }

  #assist(game: Game) {
    const { board } = game.position;
    let moves = finishingMoves(board, game.goal);
    if (!moves.length && options.value.autoplay) moves = autoplay(board, this.#held);
    if (moves.length && game.active) game.play(moves, true);
  }

  #hold({ id }: Game, cards: Set<Card>) {
    if (cards.size || this.#held.size) remember("held", { id, cards: [...cards] });
    this.#held = cards;
  }

  /** Change the game, and draw the board once, after any autoplay. */
  #act(game: Game, isUndo: boolean, change: () => void) {
    batch(() => {
      change();
      this.#justUndone = isUndo;
      soundCards(game.position.board.home - this.view.board.home);
      this.lift(null);
      this.suggest(null);
      clearToast();
    });
  }

  #show(board: Board, locale: string) {
    this.view.show(board);
    const wanted = [...nextHome(board).keys()].map((card) => `[data-card="${card}"]`);
    this.view.markCards("wanted", wanted.map((card) => `:not([data-place^="f"]) > ${card}`).join());
    const before = this.#labelled;
    this.#labelled = { board, locale };
    for (const place of PLACES) {
      const isSame = place !== "s" && board.piles[place] === before.board.piles[place];
      if (!isSame || locale !== before.locale)
        this.view.places[place].setAttribute("aria-label", describe(board, place));
    }
  }
}
