// What the server needs to word a link's preview in each language: race_server/site/preview_words.py
// reads it. Messages are parsed here, and the rest comes from `Intl`, so the server needs no ICU.

import { parseMessage } from "./catalogue.js";

const NEEDED = /^(text\.bot$|server\.(preview|outcome|tournament)_)/;

const upTo = (count) => [...Array(count).keys()];

function wordsOf(tag, messages) {
  const needed = Object.entries(messages).filter(([key]) => NEEDED.test(key));
  const plurals = new Intl.PluralRules(tag);
  const listed = new Intl.ListFormat(tag).formatToParts(["1", "2", "3"]);
  const dates = new Intl.DateTimeFormat(`${tag}-u-nu-latn`, { dateStyle: "long", timeZone: "UTC" });
  const dateIn = (month) =>
    dates
      .formatToParts(Date.UTC(2000, month))
      .map(({ type, value }) => (type === "day" || type === "year" ? `{${type}}` : value))
      .join("");
  return {
    messages: Object.fromEntries(needed.map(([key, text]) => [key, parseMessage(key, text)])),
    plurals: upTo(200).map((count) => plurals.select(count)),
    separators: listed.filter(({ type }) => type === "literal").map(({ value }) => value),
    dates: upTo(12).map(dateIn),
  };
}

/** The server has its own English. */
export const previewWords = (languages) =>
  Object.fromEntries(
    languages
      .filter(({ tag }) => tag !== "en")
      .map(({ tag, messages }) => [tag, wordsOf(tag, messages)]),
  );
