// The player's options (theme, sound, autoplay, marks, suits, motion), and the dialog that sets them.

import { recall, remember } from "../base/storage.js";
import { dialog, field, notify, select, toggle } from "./controls.js";

const DEFAULTS = {
  theme: "system",
  sound: true,
  autoplay: true,
  markHome: true,
  fourColours: false,
  calm: false,
};
export const preferences = { ...DEFAULTS, ...recall("preferences", {}) };

const systemCalm = matchMedia("(prefers-reduced-motion: reduce)");
export const motionAllowed = () => !preferences.calm && !systemCalm.matches;

/** @param {Partial<typeof DEFAULTS>} change */
function prefer(change) {
  // Another tab may have changed other options since this one read them.
  remember("preferences", Object.assign(preferences, recall("preferences", {}), change));
  applyPreferences();
}

export function toggleSound() {
  prefer({ sound: !preferences.sound });
  notify(`sound is ${preferences.sound ? "on" : "off"}`);
}

export function applyPreferences() {
  const root = document.documentElement;
  root.dataset.theme = preferences.theme;
  root.classList.toggle("four-colours", preferences.fourColours);
  root.classList.toggle("mark-home", preferences.markHome);
  root.classList.toggle("calm", !motionAllowed());
}

export function showPreferences() {
  /** @type {[string, string][]} */
  const themes = [
    ["system", "Like this device"],
    ["light", "Light"],
    ["dark", "Dark"],
  ];
  const theme = select(themes, preferences.theme, (theme) => prefer({ theme }));
  /** @param {Exclude<keyof typeof DEFAULTS, "theme">} name */
  const option = (name) => toggle(preferences[name], (on) => prefer({ [name]: on }));
  dialog(
    "Options",
    field("Theme", theme),
    field("Sound", option("sound")),
    field("Autoplay safe cards home", option("autoplay")),
    field("Mark cards that can go home", option("markHome")),
    field("Four-colour suits", option("fourColours")),
    field("Reduce motion", option("calm")),
  );
}
