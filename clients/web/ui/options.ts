// The player's options, which all tabs share.

import { computed, effect, signal } from "@preact/signals";
import { recall, remember } from "../base/storage";

const DEFAULTS = {
  theme: "system",
  /** A language tag. Empty goes by the browser's own languages. */
  language: "",
  sound: true,
  autoplay: true,
  markHome: true,
  fourColours: false,
  calm: false,
};
export type Options = typeof DEFAULTS;

export const options = computed<Options>(() => ({ ...DEFAULTS, ...recall("preferences", {}) }));

export function setOptions(change: Partial<Options>) {
  remember("preferences", { ...options.value, ...change });
}

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const systemCalm = signal(reducedMotion.matches);
reducedMotion.addEventListener("change", ({ matches }) => {
  systemCalm.value = matches;
});

export const motionAllowed = () => !options.value.calm && !systemCalm.value;

/** Keep the options on the root element, where the styles look for them. */
export function applyOptions() {
  const root = document.documentElement;
  effect(() => {
    root.dataset.theme = options.value.theme;
    root.classList.toggle("four-colours", options.value.fourColours);
    root.classList.toggle("mark-home", options.value.markHome);
    root.classList.toggle("calm", !motionAllowed());
  });
}
