// Finds what is broken in a translation: its values, its selects and its plurals.

import { TYPE } from "@formatjs/icu-messageformat-parser";
import { compiled, parseMessage, partsOf, valuesOf } from "./catalogue.js";

/** The server fills these values with English, so a translation words its sentence without them. */
const ENGLISH_VALUES = ["detail", "noun", "setting", "status"];
// Spanish and French have a form for millions, which nothing here counts to.
const COUNTS = [...Array(1000).keys()];

function* pluralFaults(tag, { value, options, pluralType }) {
  const rules = new Intl.PluralRules(tag, { type: pluralType });
  const known = rules.resolvedOptions().pluralCategories;
  for (const form of Object.keys(options))
    if (!/^=\d+$/.test(form) && !known.includes(form))
      yield `has the form "${form}" for {${value}}, but this language has only ${known.join(", ")}`;
  const needed = COUNTS.filter((count) => !options[`=${count}`]).map((each) => rules.select(each));
  for (const form of new Set(needed))
    if (!options[form]) yield `needs the form "${form}" for {${value}}`;
}

const choicesFor = (name, parts) =>
  parts
    .filter(({ type, value }) => type === TYPE.select && value === name)
    .flatMap(({ options }) => Object.keys(options));

function* faultsOf(tag, key, message, original) {
  compiled(key, message);
  const isServers = key.startsWith("server.");
  const [given, used] = [valuesOf(key, original), valuesOf(key, message)];
  if (isServers) for (const name of ENGLISH_VALUES) delete given[name];
  const names = (values) => `${Object.keys(values).sort()}`;
  if (names(used) !== names(given)) return yield `must use the values [${names(given)}]`;

  for (const [name, type] of Object.entries(used)) {
    // The server's English doesn't say which of its values are numbers.
    const fits = type === "number" ? isServers : type === "Part" && given[name] !== "Tag";
    if (type !== given[name] && !fits) yield `must use {${name}} as the English does`;
  }
  const originalParts = partsOf(parseMessage(key, original));
  for (const part of partsOf(parseMessage(key, message))) {
    if (part.type === TYPE.plural) yield* pluralFaults(tag, part);
    if (part.type !== TYPE.select) continue;
    for (const choice of Object.keys(part.options))
      if (!choicesFor(part.value, originalParts).includes(choice))
        yield `has the choice "${choice}" for {${part.value}}, which the English lacks`;
  }
}

/** A line for each fault of one language's messages. A missing message is no fault. */
export function* translationFaults(tag, messages, english) {
  for (const [key, message] of Object.entries(messages)) {
    try {
      if (!(key in english)) yield `${tag}.json: English has no message ${key}`;
      else if (typeof message !== "string" || !message) yield `${tag}.json: ${key} needs a text`;
      else
        for (const fault of faultsOf(tag, key, message, english[key]))
          yield `${tag}.json: ${key} ${fault}`;
    } catch (error) {
      yield `${tag}.json: ${error.message}`;
    }
  }
}
