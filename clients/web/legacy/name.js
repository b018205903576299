// The field in which a player chooses a name.

import { remember } from "../base/storage.js";
import { server } from "../net/connection.js";
import { field } from "./controls.js";
import { h } from "./dom.js";

/** A field for the player's name; `save` tells the server and stops it being asked again. */
export function nameField() {
  const input = h("input", { value: server.name, maxlength: 24, autocomplete: "nickname" });
  // Typing replaces the name, which is most often one that we made up.
  input.addEventListener("focus", () => input.select());
  async function save() {
    const name = input.value.trim();
    if (name && name !== input.defaultValue) await server.rename(name);
    input.value = input.defaultValue = server.name;
    remember("named", true);
  }
  return { element: field("Your name", input), save };
}
