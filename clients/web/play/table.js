// Turns what a player does into gestures of a game, with autoplay and the automatic finish.

import { recall, remember } from "../base/storage.js";
import { BoardView } from "../board/view.js";
import {
  autoplay,
  bestMove,
  finishingMoves,
  heldAfter,
  nextHome,
  sendAllHome,
} from "../rules/assists.js";
import { refusal, targets, top } from "../rules/board.js";
import { cardName, DRAW, FACE_DOWN, PLACES } from "../rules/cards.js";
import { clearNotice, notify } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { preferences } from "../ui/preferences.js";
import { sound, soundCards } from "../ui/sound.js";
import { describe, placeName } from "./place-names.js";

export class Table {
  /** @type {Game | null} */
  game = null;
  /** The place whose card the keyboard has picked up. @type {Place | null} */
  lifted = null;
  spoken = h("p", { class: "unseen", "aria-live": "polite" });
  onchange = () => {};
  onhint = () => notify("there are no hints in a race");
  /** @type {Set<Card>} */
  #held = new Set();
  /** @type {Move | null} */
  #suggested = null;
  #justUndone = false;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.view = new BoardView(signal);
  }

  /** @param {Game} game */
  start(game) {
    this.game = game;
    const saved = recall("held", { id: "", cards: [] });
    this.#held = new Set(saved.id === game.id ? saved.cards : []);
    game.onchange = (turned) => {
      const drawn = top(game.position.board, "w");
      if (turned && drawn && drawn !== FACE_DOWN)
        this.spoken.textContent = `Drew the ${cardName(drawn)}`;
      if (turned && !this.#justUndone) this.#assist(game);
      this.#show(game);
    };
    this.#show(game);
  }

  /**
   * A click or its key: put down the lifted card here, or play this place's card.
   * @param {Place} place
   */
  activate(place) {
    const { board } = this.view;
    if (this.lifted === place) return this.lift(null);
    if (this.lifted) return this.move(this.lifted, place);
    const move = this.#suggested?.startsWith(`${place}-`)
      ? this.#suggested
      : bestMove(board, place);
    const card = top(board, place);
    if (move) this.#play([move]);
    else if (card && card !== FACE_DOWN)
      this.#refuse(place, `the ${cardName(card)} has nowhere useful to go`);
    else this.move(place, "w");
  }

  /** @type {(source: Place, target: Place) => void} */
  move(source, target) {
    const reason = refusal(this.view.board, `${source}-${target}`);
    if (reason) this.#refuse(source, reason);
    else this.#play([`${source}-${target}`]);
  }

  /** @type {(source: Place, kind: "c" | "f") => void} */
  moveToKind(source, kind) {
    const open = targets(this.view.board, source);
    const target = open.find((place) => place[0] === kind);
    if (target || source === "s" || !top(this.view.board, source))
      this.move(source, target ?? `${kind}1`);
    else
      this.#refuse(source, kind === "c" ? "no cell is free" : "no foundation takes that card yet");
  }

  /** @param {Place | null} place */
  lift(place) {
    this.lifted = place && top(this.view.board, place) ? place : null;
    this.view.mark("lifted", [this.lifted ?? ""]);
    this.inspect();
  }

  sendAllHome() {
    const moves = sendAllHome(this.view.board);
    if (moves.length) this.#play(moves);
    else if (this.game?.active) notify("no card can go home yet");
  }

  undo() {
    const { game } = this;
    if (!game?.active) return;
    const reason = game.undoRefusal();
    if (reason) return notify(reason);
    const { board, gestures } = game.position;
    this.#hold(game, heldAfter(this.#held, board, gestures.at(-1) ?? [], true));
    game.undo();
    this.#acted(game, "Undone", true);
  }

  /**
   * Point a move out; a click on its card then makes it.
   * @param {Move | null} move
   */
  suggest(move) {
    this.#suggested = move;
    this.view.mark("hinted", move === DRAW ? ["s"] : (move?.split("-") ?? []));
    if (move) notify(move === DRAW ? "draw a card" : this.#inWords(move));
  }

  /**
   * Light up a card's twin, the cards that can go home next, and where the top card may go.
   * @param {Place} [place]
   * @param {HTMLElement} [card]
   */
  inspect(place, card) {
    const { board, cards } = this.view;
    const source = this.lifted ?? (place && card && card === cards[place].at(-1) ? place : null);
    this.view.mark("legal", source ? targets(board, source) : []);
    this.view.element.classList.toggle("inspected", card !== undefined);
    const name = card?.dataset.card ?? "";
    for (const other of Object.values(cards).flat())
      other.classList.toggle("twin", other !== card && other.dataset.card === name);
  }

  /** @param {Move} move */
  #inWords(move) {
    const [source, target] = move.split("-");
    return `${cardName(top(this.view.board, source) ?? FACE_DOWN)} to ${placeName(target)}`;
  }

  /** @type {(place: Place, reason: string) => void} */
  #refuse = (place, reason) => {
    if (!this.game?.active) return;
    this.lift(null);
    this.view.shake(place);
    sound("refused");
    notify(reason);
  };

  /** @param {Move[]} chosen */
  #play(chosen) {
    const { game } = this;
    if (!game?.active) return;
    const { board } = game.position;
    const moves = chosen.slice(0, game.goal - board.home);
    const reason = game.playRefusal?.(moves);
    if (reason) return this.#refuse(moves[0].split("-")[0], reason);
    this.#hold(game, heldAfter(this.#held, board, moves));
    game.play(moves, false);
    const drawn = top(game.position.board, "w") ?? FACE_DOWN;
    this.#assist(game);
    this.#acted(
      game,
      moves[0] === DRAW ? `Drew ${cardName(drawn)}` : this.#inWords(moves[0]),
      false,
    );
  }

  /** @param {Game} game */
  #assist(game) {
    const { board } = game.position;
    let moves = finishingMoves(board, game.goal);
    if (!moves.length && preferences.autoplay) moves = autoplay(board, this.#held);
    if (moves.length && game.active) game.play(moves, true);
  }

  /** @type {(game: Game, cards: Set<Card>) => void} */
  #hold = ({ id }, cards) => {
    if (cards.size || this.#held.size) remember("held", { id, cards: [...cards] });
    this.#held = cards;
  };

  /** @type {(game: Game, words: string, undone: boolean) => void} */
  #acted = (game, words, undone) => {
    this.#justUndone = undone;
    soundCards(game.position.board.home - this.view.board.home);
    this.spoken.textContent = `${words}. ${game.position.board.home} home.`;
    this.lift(null);
    this.suggest(null);
    clearNotice();
    this.#show(game);
  };

  /** @param {Game} game */
  #show({ position: { board } }) {
    this.view.show(board);
    const wanted = nextHome(board);
    for (const place of PLACES) {
      this.view.places[place].ariaLabel = describe(board, place);
      for (const card of this.view.cards[place])
        card.classList.toggle("wanted", place[0] !== "f" && wanted.has(card.dataset.card ?? ""));
    }
    this.onchange();
  }
}
