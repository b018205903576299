// Numbers, times, dates and lists, as the player's language writes them.

import { DAY, HOUR, MINUTE } from "../base/timers";
import { formatLocale as locale } from "./language";
import { isolate, ownFormats, type Phrase, t } from "./messages";

export const number = (value: number, options?: Intl.NumberFormatOptions) =>
  (options
    ? value.toLocaleString(locale(), options)
    : ownFormats.value.number.format(value)) as Phrase;

/** `1st` */
export const ordinal = (place: number) => t("text.ordinal", { place });

/** `4:07`, or `1:04:07`. It is the same in every language, as on a stopwatch. */
export function clock(milliseconds: number) {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (part: number) => `${part}`.padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}` as Phrase;
}

/** A length of time in its two largest units, such as `73 days 3 hr` or `1 min 30 sec`. */
export function duration(milliseconds: number) {
  const whole = Math.max(0, Math.round(milliseconds / 1000) * 1000);
  const parts = Object.entries({
    day: Math.floor(whole / DAY),
    hour: Math.floor((whole % DAY) / HOUR),
    minute: Math.floor((whole % HOUR) / MINUTE),
    second: (whole % MINUTE) / 1000,
  });
  const largest = parts.findIndex(([unit, count]) => count || unit === "second");
  const shown = parts.slice(largest, largest + 2).filter(([, count], index) => count || !index);
  const words = shown.map(([unit, count]) => number(count, { style: "unit", unit }));
  return new Intl.ListFormat(locale(), { type: "unit", style: "narrow" }).format(words) as Phrase;
}

const dated = (at: number | string, options: Intl.DateTimeFormatOptions) =>
  new Date(at).toLocaleString(locale(), options) as Phrase;

export const date = (at: number) => dated(at, { dateStyle: "medium" });

export const dateAndTime = (at: number) => dated(at, { dateStyle: "medium", timeStyle: "short" });

/** The weekday and the time of day, with the name of the viewer's zone. */
export const zonedTime = (at: number) =>
  dated(at, {
    weekday: "long",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });

/** `Sunday 3 January, 21:00`, in the viewer's zone. */
export const weekdayAndTime = (at: number) =>
  dated(at, { weekday: "long", day: "numeric", month: "long", hour: "numeric", minute: "2-digit" });

/** A moment as a `datetime-local` field writes it, in the viewer's zone. */
export function asTyped(at: number | null) {
  if (at === null) return "";
  return new Date(at - new Date(at).getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);
}

/** The weekday and date of a UTC day like `2026-12-25`. */
export const dayName = (day: string) =>
  dated(day, { weekday: "long", day: "numeric", month: "long", timeZone: "UTC" });

/** `a, b and c` */
export const list = (items: Phrase[]) => new Intl.ListFormat(locale()).format(items) as Phrase;

export const nameList = (names: string[]) => list(names.map(isolate));

/** Separate facts on one line. Those that are not given are left out. */
export const facts = (...items: (Phrase | false | null | undefined)[]) =>
  items.filter(Boolean).join(" · ") as Phrase;
