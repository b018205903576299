// The field and the dialog in which a player chooses a name.

import { recall, remember } from "../base/storage.js";
import { server } from "../net/connection.js";
import { saveCookie } from "../net/identity-cookie.js";
import { dialog, field, form } from "./controls.js";
import { h } from "./dom.js";

export const hasChosenName = () => recall("named", false);

/** A field for the player's name; `save` tells the server and stops it being asked again. */
export function nameField() {
  const input = h("input", { value: server.name, maxlength: 24, autocomplete: "nickname" });
  // Typing replaces the name, which is most often one that we made up.
  input.addEventListener("focus", () => input.select());
  async function save() {
    const name = input.value.trim();
    if (name && name !== server.name) await server.rename(name);
    input.value = server.name;
    remember("named", true);
    saveCookie();
  }
  return { element: field("Your name", input), save };
}

/** @param {() => unknown} renamed */
export function askName(renamed) {
  const name = nameField();
  async function save() {
    await name.save();
    box.close();
    await renamed();
  }
  const submit = h("button", "button primary", "Save");
  const box = dialog("Change name", form("stack", save, name.element, submit));
}
