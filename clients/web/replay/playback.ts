// The time that a replay shows, and the ways to move it: play, pause, step and seek.

import { batch, signal } from "@preact/signals";

const FASTEST_ANIMATED = 4;
// A hidden tab gets no frames, and must not jump ahead when it is shown again.
const LONGEST_FRAME = 250;

export class Playback {
  /** Milliseconds since the start. It is a whole number, unless it is one of the `stops`. */
  readonly at = signal(0);
  readonly playing = signal(false);
  readonly speed = signal(1);
  /** Whether cards should glide to the time that is shown now. */
  animates = false;
  #frame = 0;

  /** `stops` gives the times at which a step stops. */
  constructor(
    readonly duration: number,
    readonly stops: () => number[],
    closed: AbortSignal,
  ) {
    closed.addEventListener("abort", () => cancelAnimationFrame(this.#frame));
  }

  /** The opening lies just before 0 where a move was made in the first millisecond. */
  seek(at: number, animate = false) {
    this.animates = animate;
    this.at.value = Math.max(-1, Math.min(at, this.duration));
  }

  step(way: 1 | -1) {
    const [stops, at] = [this.stops().sort((a, b) => a - b), this.at.value];
    const next = stops.find((stop) => stop > at) ?? this.duration;
    const previous = stops.findLast((stop) => stop < at) ?? Math.min(at, 0);
    this.pause();
    this.seek(way > 0 ? next : previous, true);
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.playing.value = false;
  }

  play() {
    cancelAnimationFrame(this.#frame);
    batch(() => {
      if (this.at.value >= this.duration) this.seek(0);
      this.playing.value = true;
    });
    let [last, owed] = [performance.now(), 0];
    const advance = () => {
      const [now, speed] = [performance.now(), this.speed.value];
      owed += Math.min(now - last, LONGEST_FRAME) * speed;
      this.seek(Math.ceil(this.at.value) + Math.floor(owed), speed <= FASTEST_ANIMATED);
      [last, owed] = [now, owed % 1];
      if (this.at.value < this.duration) this.#frame = requestAnimationFrame(advance);
      else this.pause();
    };
    this.#frame = requestAnimationFrame(advance);
  }

  toggle() {
    if (this.playing.value) this.pause();
    else this.play();
  }

  press = (event: KeyboardEvent) => {
    const { key, repeat, ctrlKey, metaKey, altKey } = event;
    if (![" ", "ArrowLeft", "ArrowRight"].includes(key) || ctrlKey || metaKey || altKey) return;
    event.preventDefault();
    if (key !== " ") this.step(key === "ArrowLeft" ? -1 : 1);
    else if (!repeat) this.toggle();
  };
}
