// The strip of progress bars: everyone in a small race, else the leaders and the neighbours.

import { fill, h, setText } from "../legacy/dom.js";
import { nameTag, progressBar, STATUS_NAMES } from "../legacy/players.js";
import { scoreText, teamHue, teamTag } from "../legacy/teams.js";
import { server } from "../net/connection.js";
import { hue } from "../ui/names.js";

const MOST_SHOWN = 6;
const SHOWN_WHEN_NARROW = 4;
const TEAMS_SHOWN = 3;

/**
 * The rows that matter most to a player at this place, most important first.
 * @type {<R extends {place: number}>(rows: R[], place: number) => R[]}
 */
function byInterest(rows, place) {
  const wanted = [place, 1, place - 1, place + 1, 2, 3];
  /** @param {{place: number}} row */
  const rank = (row) =>
    wanted.includes(row.place)
      ? wanted.indexOf(row.place)
      : wanted.length + Math.abs(row.place - place);
  return [...rows].sort((a, b) => rank(a) - rank(b));
}

/** @param {Protocol.Player} row */
function rival(row) {
  const [place, home, bar] = [h("b"), h("span"), progressBar()];
  const style = `rival ${hue(row.player)} ${row.player === server.player ? "you" : ""}`;
  return { place, home, bar, element: h("li", style, place, nameTag(row), home, bar.element) };
}

/** @type {(row: Protocol.TeamRow, own: boolean) => ReturnType<typeof rival>} */
function rivalTeam({ team }, own) {
  const [place, home, bar] = [h("b"), h("span"), progressBar()];
  const style = `rival team ${teamHue(team)} ${own ? "you" : ""}`;
  return { place, home, bar, element: h("li", style, place, teamTag(team), home, bar.element) };
}

export function rivalStrip() {
  const element = h("ol", { class: "rivals", "aria-label": "Places" });
  /** @type {Map<string, ReturnType<typeof rival>>} */
  let shown = new Map();

  /** @type {(rows: Protocol.Player[], you: Protocol.Player, goal: number, teams: Protocol.TeamRow[]) => void} */
  function update(rows, you, goal, teams) {
    const own = teams.filter(({ team }) => team === you.team);
    const others = byInterest(teams, own[0]?.place ?? 1).filter((row) => row !== own[0]);
    const near = [...own, ...others].slice(0, TEAMS_SHOWN);
    const chosen = byInterest(rows, you.place).slice(0, MOST_SHOWN - near.length);
    const before = shown;
    shown = new Map();
    for (const row of teams.filter((each) => near.includes(each))) {
      const parts = before.get(`team ${row.team}`) ?? rivalTeam(row, row === own[0]);
      shown.set(`team ${row.team}`, parts);
      setText(parts.place, row.place);
      setText(parts.home, scoreText(row.score));
      parts.bar.set(row.home / goal);
    }
    for (const row of [...chosen].sort((a, b) => a.place - b.place)) {
      const parts = before.get(row.player) ?? rival(row);
      shown.set(row.player, parts);
      setText(parts.place, row.place);
      setText(parts.home, row.status === "finished" ? "✓" : row.home);
      parts.bar.set(row.home / goal);
      const away = row.status === "racing" && row.kind === "person" && !row.connected;
      parts.element.title = `${row.name}: ${away ? "Away" : STATUS_NAMES[row.ended ?? row.status]}`;
      parts.element.classList.toggle("away", away);
      parts.element.classList.toggle("out", row.status === "resigned");
      parts.element.classList.toggle(
        "extra",
        chosen.indexOf(row) >= (near.length ? 0 : SHOWN_WHEN_NARROW),
      );
    }
    if (`${[...before.keys()]}` === `${[...shown.keys()]}`) return;
    fill(element, ...[...shown.values()].map((parts) => parts.element));
  }
  return { element, update };
}
