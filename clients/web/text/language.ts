// The language in use. English is in the bundle, and any other is one file that is fetched.

import { signal } from "@preact/signals";
import { BASE } from "../base/address";
import { languageFiles } from "./catalogue";

interface Language {
  /** For numbers, dates and plurals. It may name a region, as `en-GB` does. */
  locale: string;
  /** The address of its file. English has none. */
  file?: string;
  messages: Record<string, string>;
}

const RIGHT_TO_LEFT = ["Arab", "Hebr", "Thaa"];
// The made-up language of the tests, which Options leaves out.
const PSEUDO = "ar-XB";

export const LANGUAGES = ["en", ...Object.keys(languageFiles).filter((tag) => tag !== PSEUDO)];
export const language = signal<Language>({ locale: "en", messages: {} });

export const isRightToLeft = (locale: string) =>
  RIGHT_TO_LEFT.includes(new Intl.Locale(locale).maximize().script ?? "");

/** The tag of our catalogue for a locale, such as `de` for `de-AT`. */
const catalogueFor = (locale: string) =>
  [locale, locale.split("-")[0]].find((tag) => tag === "en" || Object.hasOwn(languageFiles, tag));

/** The browser's list is not always well formed: on Linux it may hold `en-US@posix`. */
const wellFormed = (locale: string) =>
  /^[a-z]{2,3}(-[A-Z][a-z]{3})?(-[A-Z]{2}\b|-\d{3})?/.exec(locale)?.[0] ?? "";

let latest = 0;

/**
 * Speak the chosen language, or with none the first of the browser's that we have. If its file
 * does not arrive, the language stays as it is.
 */
export async function speak(chosen: string) {
  const wanted = [chosen, ...navigator.languages].map(wellFormed);
  const locale = wanted.find(catalogueFor) ?? "en";
  const name = languageFiles[catalogueFor(locale) ?? "en"];
  const file = name && `${BASE}static/${name}`;
  const turn = ++latest;
  const messages = file ? await fetchJson(file) : {};
  if (messages && turn === latest) language.value = { locale, file, messages };
}

const fetchJson = (file: string): Promise<Record<string, string> | null> =>
  fetch(file)
    .then((reply) => reply.json())
    .catch(() => null);
