// A set of callbacks to tell of events, each for as long as its screen or page lasts.

/** @template Event */
export class Listeners {
  /** @type {Set<(event: Event) => void>} */
  #all = new Set();

  /**
   * Call the listener with each event, until the signal aborts.
   * @param {AbortSignal | null} signal
   * @param {(event: Event) => void} listener
   */
  listen(signal, listener) {
    if (signal?.aborted) return;
    this.#all.add(listener);
    signal?.addEventListener("abort", () => this.#all.delete(listener));
  }

  /** @returns {Promise<Event>} */
  next() {
    const heard = new AbortController();
    return new Promise((resolve) => this.listen(heard.signal, resolve)).finally(() =>
      heard.abort(),
    );
  }

  /** @param {Event} event */
  tell(event) {
    for (const listener of [...this.#all]) listener(event);
  }
}
