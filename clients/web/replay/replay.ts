// A record that is being played back: its time, the boards that are shown, and their address.

import { batch, computed, signal } from "@preact/signals";
import { server } from "../net/connection";
import { stepMoves } from "../rules/deal";
import { newGame, openGame } from "../solo/game";
import { t } from "../text/messages";
import { setAddress } from "../ui/router";
import { BoardChoice } from "../viewer/choice";
import { leadChanges, standingsAt } from "./order";
import { Playback } from "./playback";
import { INSTANT, type MatchRecord, momentsOf, type Run, stepsBy } from "./record";
import { Reviews } from "./reviews";

export class Replay {
  readonly choice = new BoardChoice();
  readonly playback: Playback;
  readonly leads: LeadChange[];
  readonly reviews: Reviews;
  readonly reviewIsOpen = signal(false);
  #runs: Map<string, Run>;
  /** When any board changes, in order. */
  #changes: number[];
  /** The last of those by now. What is drawn from it rests between two moves. */
  #moment = computed(() => {
    const at = this.playback.at.value;
    return at >= this.record.duration ? at : (this.#changes.findLast((time) => time <= at) ?? at);
  });
  #standings = computed(() => standingsAt(this.record, this.#moment.value));

  /** `isStored` is false for a record that came from a file. */
  constructor(
    readonly record: MatchRecord,
    readonly isStored: boolean,
    query: URLSearchParams,
    closed: AbortSignal,
  ) {
    const stops = () => this.#shownRuns().flatMap(({ times }) => times);
    this.playback = new Playback(record.duration, stops, closed);
    this.reviews = new Reviews(record, isStored);
    this.leads = leadChanges(record);
    this.#runs = new Map(record.runs.map((run) => [run.standing.player, run]));
    this.#changes = record.runs.flatMap(({ times }) => times).sort((a, b) => a - b);
    this.#goTo(query);
  }

  get standings() {
    return this.#standings.value;
  }

  /** The viewer's own game, if they raced. */
  get ownRun() {
    return this.#runs.get(server.player);
  }

  get pageRuns() {
    const { offset, pageSize } = this.choice;
    return this.record.runs.slice(offset, offset + pageSize);
  }

  /** The enlarged game, or else the page's. Unlike the boards, these don't follow the leader. */
  get chosenRuns() {
    const chosen = this.#runs.get(this.choice.player ?? "");
    return chosen ? [chosen] : this.pageRuns;
  }

  get exhibits() {
    const standings = new Map(this.standings.map((row) => [row.player, row]));
    return this.#shownRuns().map((run) => {
      const { position, moves } = momentsOf(this.record, run)[stepsBy(run, this.#moment.value)];
      const row = standings.get(run.standing.player) ?? run.standing;
      return { row: { ...row, moves }, board: position.board };
    });
  }

  runOf(player: string) {
    return this.#runs.get(player) ?? this.record.runs[0];
  }

  /** Stop at a moment, and with a player enlarge their board. */
  show(at: number, player?: string) {
    batch(() => {
      this.playback.pause();
      if (player) this.choice.enlarge(player);
      this.playback.seek(at);
    });
    scrollTo(0, 0);
  }

  /**
   * The address of what is shown now. `back` counts instants before the millisecond `t`. `from` is
   * a board of the page, from 1, since pages differ in size from one screen to another.
   */
  address() {
    const { choice, playback, record } = this;
    const [at, whole] = [playback.at.value, Math.ceil(playback.at.value)];
    const query = new URLSearchParams({ t: `${whole / 1000}` });
    if (at < whole) query.set("back", `${Math.round((whole - at) / INSTANT)}`);
    if (choice.offset) query.set("from", `${choice.offset + 1}`);
    if (choice.following) query.set("follow", "leader");
    if (choice.player) query.set("player", choice.player);
    return `${this.isStored ? `m/${record.match}` : "replay"}?${query}`;
  }

  /** Carry on alone from a run's first `n` steps, or else from now. Back returns to this moment. */
  playOn(run: Run, n = stepsBy(run, this.playback.at.value)) {
    const { deal, par } = this.record;
    const { name, goal } = run.standing;
    const steps = run.steps.slice(0, n).filter(([, text]) => text !== "resign");
    if (momentsOf(this.record, run)[steps.length].position.board.home >= goal)
      throw new Error(t("replay.alreadyWon"));
    const moves = steps.flatMap(([, text]) => stepMoves(text)).length;
    setAddress(this.address() + (this.reviewIsOpen.value ? "&review" : ""));
    const practice = { name, steps: steps.length, moves };
    openGame(newGame(deal.seed, { goal, par, steps, practice }));
  }

  #shownRuns() {
    return this.choice.following ? [this.runOf(this.standings[0].player)] : this.chosenRuns;
  }

  #goTo(query: URLSearchParams) {
    const { choice, playback, record, ownRun } = this;
    const figure = (name: string) => Number(query.get(name)) || 0;
    const player = query.get("player") ?? "";
    // A link to a moment shows everyone the same page. Any other way in shows one's own.
    const own = ownRun && !query.has("t") ? record.runs.indexOf(ownRun) : 0;
    const index = query.has("from") ? figure("from") - 1 : own;
    choice.turnTo(Math.max(0, Math.min(index, record.runs.length - 1)));
    if (this.#runs.has(player)) choice.enlarge(player);
    else if (query.has("follow")) choice.follow(true);
    this.reviewIsOpen.value = query.has("review");
    if (query.has("t")) playback.seek(Math.round(figure("t") * 1000) - figure("back") * INSTANT);
    else if (query.has("review")) playback.seek(record.duration);
    else playback.play();
  }
}
