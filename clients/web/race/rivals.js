// The strip of progress bars: everyone in a small race, else the leaders and the neighbours.

import { server } from "../net/connection.js";
import { fill, h, setText } from "../ui/dom.js";
import { hue, nameTag, progressBar, STATUS_NAMES } from "../ui/players.js";

const MOST_SHOWN = 6;
const SHOWN_WHEN_NARROW = 4;

/**
 * The rows that matter most to a player at this place, most important first.
 * @type {(rows: Protocol.Player[], place: number) => Protocol.Player[]}
 */
function byInterest(rows, place) {
  const wanted = [place, 1, place - 1, place + 1, 2, 3];
  /** @param {Protocol.Player} row */
  const rank = (row) =>
    wanted.includes(row.place)
      ? wanted.indexOf(row.place)
      : wanted.length + Math.abs(row.place - place);
  return rows.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_SHOWN);
}

/** @param {Protocol.Player} row */
function rival(row) {
  const [place, home, bar] = [h("b"), h("span"), progressBar()];
  const style = `rival ${hue(row.player)} ${row.player === server.player ? "you" : ""}`;
  return { place, home, bar, element: h("li", style, place, nameTag(row), home, bar.element) };
}

export function rivalStrip() {
  const element = h("ol", { class: "rivals", "aria-label": "Places" });
  /** @type {Map<string, ReturnType<typeof rival>>} */
  let shown = new Map();

  /** @type {(rows: Protocol.Player[], place: number, goal: number) => void} */
  function update(rows, place, goal) {
    const chosen = byInterest(rows, place);
    const before = shown;
    shown = new Map();
    for (const row of chosen.toSorted((a, b) => a.place - b.place)) {
      const parts = before.get(row.player) ?? rival(row);
      shown.set(row.player, parts);
      setText(parts.place, row.place);
      setText(parts.home, row.status === "finished" ? "✓" : row.home);
      parts.bar.set(row.home / goal);
      const away = row.status === "racing" && row.kind === "person" && !row.connected;
      parts.element.title = `${row.name}: ${away ? "Away" : STATUS_NAMES[row.ended ?? row.status]}`;
      parts.element.classList.toggle("away", away);
      parts.element.classList.toggle("out", row.status === "resigned");
      parts.element.classList.toggle("extra", chosen.indexOf(row) >= SHOWN_WHEN_NARROW);
    }
    if (`${[...before.keys()]}` === `${[...shown.keys()]}`) return;
    fill(element, ...[...shown.values()].map((parts) => parts.element));
  }
  return { element, update };
}
