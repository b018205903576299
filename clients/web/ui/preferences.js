// The player's options (theme, autoplay, suits, motion), and the dialog that sets them.

import { recall, remember } from "../base/storage.js";
import { dialog, field, select, toggle } from "./controls.js";

const DEFAULTS = { theme: "system", autoplay: true, fourColours: false, calm: false };
export const preferences = { ...DEFAULTS, ...recall("preferences", {}) };

const systemCalm = matchMedia("(prefers-reduced-motion: reduce)");
export const motionAllowed = () => !preferences.calm && !systemCalm.matches;

/** @param {Partial<typeof DEFAULTS>} change */
function prefer(change) {
  remember("preferences", Object.assign(preferences, change));
  applyPreferences();
}

export function applyPreferences() {
  const root = document.documentElement;
  root.dataset.theme = preferences.theme;
  root.classList.toggle("four-colours", preferences.fourColours);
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
  /** @param {"autoplay" | "fourColours" | "calm"} name */
  const option = (name) => toggle(preferences[name], (on) => prefer({ [name]: on }));
  dialog(
    "Options",
    field("Theme", theme),
    field("Autoplay safe cards home", option("autoplay")),
    field("Four-colour suits", option("fourColours")),
    field("Reduce motion", option("calm")),
  );
}
