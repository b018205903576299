// A made-up language for finding text that is not from the catalogue, and layout that breaks.
// It runs right to left, is about a third longer than English, and has no letter from A to Z.

import { TYPE } from "@formatjs/icu-messageformat-parser";
import { printAST } from "@formatjs/icu-messageformat-parser/printer.js";
import { parseMessage, partsOf } from "./catalogue.js";

/** Android's tag for such a language. As a kind of Arabic, it gets Arabic dates and lists. */
export const PSEUDO = "ar-XB";

const PLAIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const ACCENTED = "áƀçðéƒĝĥíĵķĺɱñóþɋŕšţúṽŵẋýžÁƁÇÐÉƑĜĤÍĴĶĹṀÑÓÞɊŔŠŢÚṼŴẊÝŽ";
const [RIGHT_TO_LEFT, END] = ["\u200f\u202e", "\u202c\u200f"];

function disguise(word) {
  const letters = [...word.replace(/[aeiou]/g, "$&$&")];
  return RIGHT_TO_LEFT + letters.map((letter) => ACCENTED[PLAIN.indexOf(letter)]).join("") + END;
}

export function pseudoLanguage(english) {
  const translated = Object.entries(english).map(([key, message]) => {
    const parts = parseMessage(key, message);
    for (const part of partsOf(parts))
      if (part.type === TYPE.literal) part.value = part.value.replace(/[a-z]+/gi, disguise);
    return [key, printAST(parts)];
  });
  return Object.fromEntries(translated);
}
