// Callbacks for things that happen, such as a push. What a screen shows is in signals instead.

export class Listeners<Event> {
  #all = new Set<(event: Event) => void>();

  /** Call the listener with each event, until `closed` aborts. */
  listen(closed: AbortSignal | null, listener: (event: Event) => void) {
    if (closed?.aborted) return;
    this.#all.add(listener);
    closed?.addEventListener("abort", () => this.#all.delete(listener));
  }

  next(): Promise<Event> {
    const heard = new AbortController();
    return new Promise<Event>((resolve) => this.listen(heard.signal, resolve)).finally(() =>
      heard.abort(),
    );
  }

  tell(event: Event) {
    for (const listener of [...this.#all]) listener(event);
  }
}
