// The language in use. Each is one file, English too, and only the chosen one is fetched.

import { computed, signal } from "@preact/signals";
import { BASE } from "../base/address";
import { builtIn, languageFiles } from "./catalogue";
import { chooseLanguage, PSEUDO, scriptOf } from "./choice";

/** A message as the bundler has parsed it, so that no browser has to load a parser. */
export type Message = string | Part[];
type Part =
  | string
  | [name: string, kind?: undefined, inner?: undefined]
  | [name: string, kind: "number", inner?: undefined]
  | [name: string, kind: "tag", inner: Message]
  | [name: string, kind: "select" | "cardinal" | "ordinal", inner: Record<string, Message>];

type Catalogue = Record<string, Message>;

interface Language {
  /** The name of its file, such as `de`. */
  tag: string;
  /** It may name a region, as `de-AT` does. */
  locale: string;
  /** What a translation lacks is here in English, under `en:KEY`. */
  messages: Catalogue;
}

const RIGHT_TO_LEFT = ["Arab", "Hebr", "Thaa"];
const TAGS = Object.keys(languageFiles);

export const LANGUAGES = TAGS.filter((tag) => tag !== PSEUDO);
export const language = signal<Language>({ tag: "en", locale: "en", messages: builtIn });

export const isRightToLeft = computed(() =>
  RIGHT_TO_LEFT.includes(scriptOf(language.value.locale)),
);

/** For `Intl`. Digits are 0 to 9 in every language, as on the cards and the clocks. */
export const formatLocale = () => `${language.value.locale}-u-nu-latn`;

export const fileOf = (tag: string) => `${BASE}static/${languageFiles[tag]}`;

const read = (reply?: Promise<Response | undefined>): Promise<Catalogue | undefined> =>
  Promise.resolve(reply)
    .then((arrived) => (arrived?.ok ? arrived.json() : undefined))
    .catch(() => undefined);

let latest = 0;

/**
 * Speak the chosen language, or with none the first of the browser's that we have. If its file
 * does not arrive, the language stays as it is and this gives false.
 */
export async function speak(chosen: string) {
  const { tag, locale } = chooseLanguage(TAGS, chosen, navigator.languages);
  const now = language.peek();
  const turn = ++latest;
  const isLoaded = tag === now.tag && Object.keys(now.messages).length > 0;
  if (isLoaded && locale === now.locale) return true;
  const messages = isLoaded ? now.messages : await read(fetch(fileOf(tag)));
  const isNewest = turn === latest || !Object.keys(language.peek().messages).length;
  if (messages && isNewest) language.value = { tag, locale, messages };
  return !!messages;
}

/** Offline, the chosen language may never have been fetched. Any that was kept is better than none. */
export async function speakAnyKept() {
  for (const tag of LANGUAGES) {
    const messages = await read(globalThis.caches?.match(fileOf(tag)));
    if (!messages) continue;
    language.value = { tag, locale: tag, messages };
    return true;
  }
  return false;
}
