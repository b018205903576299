// A race's settings: the host changes them, and everyone else reads them.

import { field, notify, panel, select, toggle } from "../legacy/controls.js";
import { fill, h, setText } from "../legacy/dom.js";

/** @import { Match } from "../legacy/match.js" */
/** @typedef {[Protocol.Settings[keyof Protocol.Settings], string]} Option */

/** @type {(seconds: number) => Option} */
export const lasting = (seconds) => [
  seconds,
  seconds && seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`,
];

/** @type {(teams: number) => Option} */
const inTeams = (teams) => [teams, `${teams} teams`];

/** @type {[keyof Protocol.Settings, string, Option[]][]} */
export const CHOICES = [
  [
    "goal",
    "Goal",
    [
      [104, "All 104 cards"],
      [52, "Sprint to 52"],
      [26, "Sprint to 26"],
    ],
  ],
  ["teams", "Teams", [[null, "None"], ...[2, 3, 4, 5, 6, 7, 8].map(inTeams)]],
  ["time_limit", "Time limit", [300, 600, 1200, 1800, 3600].map(lasting)],
  ["grace", "After the winner", [[null, "Play on"], ...[30, 60, 180].map(lasting)]],
  [
    "undo",
    "Undo",
    [
      ["free", "Always"],
      ["safe", "Not past a draw"],
      ["off", "Off"],
    ],
  ],
  ["countdown", "Countdown", [[0, "None"], ...[3, 5, 10, 30].map(lasting)]],
  ["spectator_delay", "Spectator delay", [[0, "None"], ...[10, 30, 60, 120].map(lasting)]],
];

/** @param {MatchState} state */
function aboutDeal({ seed_chosen, proven, origin }) {
  if (origin.kind === "ghost") return "The deal of an earlier race.";
  const source = seed_chosen ? "The host chose this deal" : "A secret deal";
  if (proven === null) return `${source}, not proven winnable.`;
  return `${source}, proven ${proven ? "winnable" : "impossible to win"}.`;
}

/** @type {(match: Match, signal: AbortSignal) => HTMLElement} */
export function settingsPanel(match, signal) {
  const fields = h("div", "settings");
  const deal = h("p", "muted");

  /** @param {Promise<unknown>} request */
  const redrawIfRefused = (request) =>
    request.catch((error) => {
      notify(error);
      draw();
    });

  function draw() {
    const { settings, locked } = match.state;
    const controls = () => [...fields.querySelectorAll("select, input")];
    const focused = controls().findIndex((control) => control.matches(":focus"));
    fill(
      fields,
      ...CHOICES.map(([name, label, options]) => {
        const value = settings[name] ?? null;
        // Other clients can set values that this list lacks.
        /** @type {Option} */
        const odd = name === "goal" ? [value, `Sprint to ${value}`] : lasting(Number(value));
        const all = options.some(([option]) => option === value) ? options : [...options, odd];
        return field(
          label,
          select(all, value, (chosen) =>
            redrawIfRefused(match.ask("settings", { [name]: chosen })),
          ),
        );
      }),
      field(
        "List as a public race",
        toggle(settings.public, (on) => redrawIfRefused(match.ask("settings", { public: on }))),
      ),
      field(
        "Lock: no new players",
        toggle(locked, (on) => redrawIfRefused(match.ask("lock", { locked: on }))),
      ),
    );
    for (const control of controls()) control.toggleAttribute("disabled", !match.hosting);
    /** @type {HTMLElement | undefined} */ (controls()[focused])?.focus();
  }

  match.render(signal, () => setText(deal, aboutDeal(match.state)));
  match.renderChanges(
    signal,
    () => [match.state.settings, match.state.locked, match.hosting],
    draw,
  );
  return panel("Settings", fields, deal);
}
