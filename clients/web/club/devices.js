// The dialog that links another device, or the terminal, to this player.

import { server } from "../net/connection.js";
import { button, dialog, form, notify } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { go } from "../ui/router.js";

export function linkDevices() {
  const offer = h("div", { class: "stack", role: "status" }, button("Get a code", getCode));
  async function getCode() {
    const { code } = await server.ask("link_code", {});
    fill(
      offer,
      h("p", "link-code code", `${code.slice(0, 4)}-${code.slice(4)}`),
      h("p", "muted", "It works once, for ten minutes. Whoever enters it plays as you."),
    );
  }

  const typed = h("input", {
    "aria-label": "Code from your other device",
    placeholder: "XXXX-XXXX",
    required: true,
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  async function link() {
    await server.link(typed.value);
    box.close();
    go("profile", { replace: true });
    notify(`this device now plays as ${server.name}`);
  }

  const box = dialog(
    "Link a device",
    h("h3", "", "Take this profile elsewhere"),
    h("p", "muted", "Enter the code under Profile in the other browser, or run skippy link CODE."),
    offer,
    h("h3", "", "Bring a profile here"),
    h("p", "muted", "This browser becomes that player, and leaves its own results behind."),
    form("row joined", link, typed, h("button", "button", "Link")),
  );
  offer.querySelector("button")?.focus();
}
