// A replay's controls: play, pause, step and scrub.

import { icon, iconButton, select } from "../legacy/controls.js";
import { fill, h, setText } from "../legacy/dom.js";
import "../css/replay.css";

/** @type {[number, string][]} */
const SPEEDS = [0.5, 1, 2, 4, 8, 16, 32].map((speed) => [speed, `${speed}×`]);
const FASTEST_ANIMATED = 4;

export class Timeline {
  at = 0;
  playing = false;
  #speed = 1;
  #frame = 0;
  #toggle = iconButton("Play", () => this.toggle(), "play");
  #label = h("span", "time");

  /**
   * @param {object} parts
   * @param {number} parts.duration
   * @param {() => number[]} parts.stops the times at which a step stops
   * @param {(at: number) => string} parts.label
   * @param {(at: number, animate: boolean) => void} parts.show
   * @param {AbortSignal} parts.signal
   */
  constructor(parts) {
    this.parts = parts;
    this.slider = h("input", {
      type: "range",
      max: parts.duration,
      "aria-label": "Timeline",
      oninput: () => this.seek(this.slider.valueAsNumber),
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.press(event),
    });
    const speeds = select(SPEEDS, 1, (speed) => {
      this.#speed = speed;
    });
    speeds.ariaLabel = "Speed";
    this.#toggle.classList.add("primary");
    const back = iconButton("Step back", () => this.step(-1), "back");
    const forward = iconButton("Step forward", () => this.step(1), "forward");
    for (const step of [back, forward]) step.classList.add("repeatable");
    this.element = h(
      "div",
      "timeline",
      back,
      this.#toggle,
      forward,
      this.slider,
      this.#label,
      speeds,
    );
    // In a dialog only the slider hears the keys, so a clicked button hands it the focus.
    this.element.onclick = ({ detail, target }) => {
      if (
        detail &&
        !speeds.contains(/** @type {Node} */ (target)) &&
        this.element.closest("dialog")
      )
        this.slider.focus();
    };
    parts.signal.addEventListener("abort", () => cancelAnimationFrame(this.#frame));
  }

  /** @param {number} at */
  seek(at, animate = false) {
    this.at = Math.max(0, Math.min(at, this.parts.duration));
    this.slider.value = `${this.at}`;
    this.slider.ariaValueText = this.parts.label(this.at);
    setText(this.#label, this.slider.ariaValueText);
    this.parts.show(this.at, animate);
  }

  /** @param {1 | -1} way */
  step(way) {
    this.toggle(false);
    const stops = this.parts.stops().sort((a, b) => a - b);
    const next = stops.find((at) => at > this.at) ?? this.parts.duration;
    this.seek(way > 0 ? next : (stops.findLast((at) => at < this.at) ?? 0), true);
  }

  toggle(playing = !this.playing) {
    this.playing = playing;
    this.#toggle.title = playing ? "Pause" : "Play";
    fill(this.#toggle, icon(playing ? "pause" : "play"), h("span", "", this.#toggle.title));
    cancelAnimationFrame(this.#frame);
    if (!playing) return;
    if (this.at >= this.parts.duration) this.seek(0);
    let last = performance.now();
    const advance = () => {
      const now = performance.now();
      // A hidden tab gets no frames, and must not jump ahead when it is shown again.
      this.seek(this.at + Math.min(now - last, 250) * this.#speed, this.#speed <= FASTEST_ANIMATED);
      last = now;
      if (this.at < this.parts.duration) this.#frame = requestAnimationFrame(advance);
      else this.toggle(false);
    };
    this.#frame = requestAnimationFrame(advance);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const action = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || event.key !== " ") action();
  }
}
