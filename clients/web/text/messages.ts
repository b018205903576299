// Turns a message's key and values into text, in the player's language or else in English.

import { computed } from "@preact/signals";
import { type ComponentChildren, Fragment, h, type VNode } from "preact";
import type { Messages } from "./catalogue";
import { formatLocale, isRightToLeft, language, type Message } from "./language";

declare const isPhrase: unique symbol;

/**
 * Text that is fit to show: from the catalogue, from a formatter, or passed through `isolate`.
 * Messages and the kit's labels take no other string, so `tsc` finds one that was forgotten.
 */
export type Phrase = string & { readonly [isPhrase]: true };

type Plain = Messages<Phrase | number, never>;
type Rich = Messages<Phrase | number | VNode, (content: ComponentChildren) => VNode>;
type Key = keyof Plain;

/** People's own text, such as a name. It runs its own way, and turns no word around it. */
export function isolate(text: string) {
  // From left to right, ASCII needs no marks, and they would keep a label from being found by its text.
  const isPlain = !isRightToLeft.value && /^[ -~]*$/.test(text);
  return (isPlain ? text : `\u2068${text.replace(/[\u2066-\u2069]/g, "")}\u2069`) as Phrase;
}

type Values = Record<string, unknown>;

const formatsFor = (locale: string) => ({
  number: new Intl.NumberFormat(locale),
  cardinal: new Intl.PluralRules(locale),
  ordinal: new Intl.PluralRules(locale, { type: "ordinal" }),
});
export const ownFormats = computed(() => formatsFor(formatLocale()));
const englishFormats = computed(() => formatsFor("en"));

function fill(message: Message, values: Values, formats: typeof ownFormats.value): unknown[] {
  return (typeof message === "string" ? [message] : message).flatMap((part) => {
    if (typeof part === "string") return part;
    const [name, kind, inner] = part;
    if (!(name in values)) throw new Error(`a message lacks its value ${name}`);
    const value = values[name];
    if (!kind) return typeof value === "number" ? `${value}` : value;
    if (kind === "number") return formats.number.format(value as number);
    if (kind === "tag") return (value as (content: unknown) => VNode)(fill(inner, values, formats));
    const form =
      kind === "select"
        ? Object.hasOwn(inner, `${value}`) && inner[`${value}`]
        : (inner[`=${value}`] ?? inner[formats[kind].select(value as number)]);
    return fill(form || inner.other, values, formats);
  });
}

function format(key: string, values: object = {}) {
  const { messages } = language.value;
  // An English message takes English plurals, whatever the language.
  const parts =
    key in messages
      ? fill(messages[key], values as Values, ownFormats.value)
      : fill(messages[`en:${key}`], values as Values, englishFormats.value);
  return parts.every((part) => typeof part === "string") ? parts.join("") : (parts as VNode[]);
}

export const t = <K extends Key>(key: K, ...[values]: Arguments<Plain[K]>) =>
  format(key, values) as Phrase;

/** A message whose values may be elements. It may use `<b>`; any other tag is one of the values. */
export function rich<K extends Key>(key: K, ...[values]: Arguments<Omit<Rich[K], "b">>): VNode {
  const b = (content: ComponentChildren) => h("b", null, content);
  return h(Fragment, null, ...[format(key, { b, ...values })].flat());
}

/** A message whose key is known only at run time. Null if no catalogue has it with these values. */
export function lookUp(key: string, values?: Record<string, string | number>): Phrase | null {
  const { messages } = language.value;
  try {
    return key in messages || `en:${key}` in messages ? (format(key, values) as Phrase) : null;
  } catch {
    return null;
  }
}
