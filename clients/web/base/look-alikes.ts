// Finds names that look the same, as clients/cli/names.py does in the terminal.

import { signal } from "@preact/signals";

const UNSEEN = /[\p{Default_Ignorable_Code_Point}\s\u2800\u{1d159}]/gu;

// What ASCII needs of Unicode's confusables. Most pages never fetch the rest.
const prototypes = signal(new Map(Object.entries({ 0: "O", 1: "l", I: "l", "|": "l", m: "rn" })));
let complete = false;

/** Fetch the table of confusable characters, if these names need it. */
export async function prepareFor(names: string[]) {
  if (complete || names.every((name) => /^[ -~]*$/.test(name))) return;
  const { default: groups } = await import("./confusables.js");
  if (complete) return;
  const table = new Map(prototypes.value);
  for (const [prototype, characters] of Object.entries(groups))
    for (const character of characters) table.set(character, prototype);
  complete = true;
  prototypes.value = table;
}

const replaced = (text: string) =>
  [...text].map((each) => prototypes.value.get(each) ?? each).join("");

/** A text that is equal for names that look alike, in any letter case. */
export const skeleton = (name: string) =>
  replaced(replaced(name.normalize("NFKD").replace(UNSEEN, "")).toLowerCase()).replaceAll("i", "l");

export const showsSomething = (name: string) => /\P{Mark}/u.test(name.replace(UNSEEN, ""));
