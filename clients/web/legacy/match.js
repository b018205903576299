// A match for hand-built screens, which hold on to one `state` and patch the page after events.

import { Match as Followed } from "../net/match.js";

export class Match extends Followed {
  #held;

  /** @type {MatchState} */
  get state() {
    return Object.assign(this.#held, super.state);
  }

  /**
   * @param {MatchState} state
   * @param {AbortSignal} signal
   */
  constructor(state, signal) {
    super({ ...state }, signal);
    this.#held = state;
    this.listen(signal, () => this.state);
  }

  /**
   * @param {AbortSignal} signal
   * @param {(event: import("../net/match.js").MatchEvent) => void} listener
   */
  listen(signal, listener) {
    this.events.listen(signal, listener);
  }

  /**
   * Call `draw` now, and whenever the state may have changed.
   * @param {AbortSignal} signal
   * @param {() => void} draw
   */
  render(signal, draw) {
    this.listen(signal, draw);
    draw();
  }

  /**
   * Call `draw` now, and whenever what `read` gives has changed.
   * @param {AbortSignal} signal
   * @param {() => unknown} read
   * @param {() => void} draw
   */
  renderChanges(signal, read, draw) {
    let drawn = "";
    this.render(signal, () => {
      const key = JSON.stringify([read()]);
      if (key !== drawn) draw();
      drawn = key;
    });
  }

  refresh() {
    this.events.tell({ type: "changed" });
  }
}
