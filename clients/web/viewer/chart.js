// Cards home against time, a line a player.

import { fill, svg } from "../legacy/dom.js";
import { clock } from "../legacy/format.js";
import { hue } from "../ui/names.js";

const [WIDTH, HEIGHT] = [300, 170];
const [LEFT, RIGHT, TOP, BOTTOM] = [26, WIDTH - 6, 8, HEIGHT - 20];

/** @typedef {{player: string, pace: Pace, until: number}} Line */

export class Chart {
  #plot = svg("g", {});
  #cursor = svg("path", { class: "cursor" });
  #duration = 1;
  element = svg(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "Cards home against time",
    },
    this.#plot,
    this.#cursor,
  );

  /** @param {number} goal */
  constructor(goal) {
    this.goal = goal;
  }

  /**
   * @param {Line[]} lines
   * @param {number} duration
   * @param {LeadChange[]} leads
   */
  draw(lines, duration, leads = []) {
    this.#duration = Math.max(duration, 1);
    const levels = [0, Math.round(this.goal / 2), this.goal].flatMap((home) => [
      svg("path", { class: "grid", d: `M${LEFT} ${this.#y(home)}H${RIGHT}` }),
      svg("text", { x: LEFT - 5, y: this.#y(home) + 3, "text-anchor": "end" }, home),
    ]);
    const times = ["start", "middle", "end"].map((anchor, i) => {
      const at = (duration * i) / 2;
      return svg("text", { x: this.#x(at), y: HEIGHT - 4, "text-anchor": anchor }, clock(at));
    });
    const paths = lines.map(({ player, pace, until }) => {
      const steps = pace.map(([at, home]) => `H${this.#x(at)}V${this.#y(home)}`).join("");
      return svg("path", {
        class: `pace ${hue(player)}`,
        d: `M${LEFT} ${this.#y(1)}${steps}H${this.#x(until)}`,
      });
    });
    const dots = leads.map(({ player, at, home }) =>
      svg("circle", { class: `lead ${hue(player)}`, cx: this.#x(at), cy: this.#y(home), r: 3.5 }),
    );
    fill(this.#plot, ...levels, ...times, ...paths.reverse(), ...dots);
  }

  /** @param {number} at */
  point(at) {
    this.#cursor.setAttribute("d", `M${this.#x(at)} ${TOP}V${BOTTOM}`);
  }

  /** @param {MouseEvent} event */
  timeUnder({ clientX }) {
    const { x, width } = this.element.getBoundingClientRect();
    return ((((clientX - x) / width) * WIDTH - LEFT) / (RIGHT - LEFT)) * this.#duration;
  }

  /** @param {number} at */
  #x(at) {
    return (LEFT + Math.min(at / this.#duration, 1) * (RIGHT - LEFT)).toFixed(1);
  }

  /** @param {number} home */
  #y(home) {
    return BOTTOM - Math.min(home / this.goal, 1) * (BOTTOM - TOP);
  }
}
