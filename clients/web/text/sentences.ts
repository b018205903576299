// The server's refusals and results, and any other error, in the player's language.

import { nameList } from "./format";
import { language } from "./language";
import { isolate, lookUp, type Phrase } from "./messages";

interface Sentence {
  key: string;
  values: Protocol.Error["values"];
  /** In English. It stands in for a key that only a newer server knows. */
  text: string;
}

function shown(value: Sentence["values"][string]) {
  if (Array.isArray(value)) return nameList(value);
  return typeof value === "number" ? value : isolate(value);
}

const capitalised = (text: string) =>
  (text.charAt(0).toLocaleUpperCase(language.value.locale) + text.slice(1)) as Phrase;

export function sentence({ key, values, text }: Sentence): Phrase {
  const parts = Object.entries(values).map(([name, value]) => [name, shown(value)]);
  return capitalised(lookUp(`server.${key}`, Object.fromEntries(parts)) ?? text);
}

/** What went wrong, with no full stop. Throw `new Error(t(…))` to have a reason of ours shown. */
export const explain = (error: unknown) =>
  capitalised(error instanceof Error ? error.message : `${error}`);
