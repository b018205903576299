// Finds names that look the same, as clients/cli/names.py does in the terminal.

const UNSEEN = /[\p{Default_Ignorable_Code_Point}\s\u2800\u{1d159}]/gu;

// What ASCII needs of Unicode's confusables. Most pages never fetch the rest.
const prototypes = new Map(Object.entries({ 0: "O", 1: "l", I: "l", "|": "l", m: "rn" }));
let complete = false;

/**
 * Fetch the table of confusable characters, if these names need it.
 * @param {string[]} names
 */
export async function prepareFor(names) {
  if (complete || names.every((name) => /^[ -~]*$/.test(name))) return;
  const { default: groups } = await import("./confusables.js");
  for (const [prototype, characters] of Object.entries(groups))
    for (const character of characters) prototypes.set(character, prototype);
  complete = true;
}

/** @param {string} text */
const replaced = (text) => [...text].map((each) => prototypes.get(each) ?? each).join("");

/**
 * A text that is equal for names that look alike, in any letter case.
 * @param {string} name
 */
export const skeleton = (name) =>
  replaced(replaced(name.normalize("NFKD").replace(UNSEEN, "")).toLowerCase()).replaceAll("i", "l");

/** @param {string} name */
export const showsSomething = (name) => /\P{Mark}/u.test(name.replace(UNSEEN, ""));
