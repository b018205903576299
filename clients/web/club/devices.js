// A player's devices: the list, linking another, unlinking one, and the recovery key.

import { button, confirmThen, dialog, form, notify, panel } from "../legacy/controls.js";
import { fill, h } from "../legacy/dom.js";
import { count } from "../legacy/format.js";
import { copyBox } from "../legacy/share.js";
import { server } from "../net/connection.js";
import { shortDate } from "./dates.js";
import "../css/club.css";

// Browsers and systems claim each other's names too, so the first that fits counts.
const BROWSERS = {
  Edg: "Edge",
  Firefox: "Firefox",
  FxiOS: "Firefox",
  Chrome: "Chrome",
  CriOS: "Chrome",
  Safari: "Safari",
};
const SYSTEMS = {
  iPhone: "iPhone",
  iPad: "iPad",
  Android: "Android",
  Windows: "Windows",
  Mac: "Mac",
  Linux: "Linux",
};

function deviceLabel() {
  /** @param {Record<string, string>} names */
  const named = (names) =>
    Object.entries(names).find(([mark]) => navigator.userAgent.includes(mark))?.[1];
  return [named(BROWSERS) ?? "A browser", named(SYSTEMS)].filter(Boolean).join(" on ");
}

/** @param {string} code one that was typed elsewhere, to be confirmed here */
export function linkDevices(code = "") {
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
    "aria-label": "Code from your other device, or recovery key",
    placeholder: "Code or recovery key",
    required: true,
    value: code,
    maxlength: 64,
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  async function link() {
    await server.link(typed.value, deviceLabel());
    box.close();
  }
  async function linkWithCare() {
    const { total } = await server.ask("history", { limit: 1 });
    if (!total) return link();
    confirmThen(
      `Leave ${server.name} behind?`,
      `This browser stops being ${server.name}, with ${count(total, "game")} played. To take ` +
        `${server.name} to the other device instead, get a code here and enter it there. ` +
        "You can come back by unlinking this browser under Devices.",
      "Leave and link",
      link,
    );
  }

  const box = dialog(
    "Link a device",
    h("h3", "", "Take this profile elsewhere"),
    h("p", "muted", "Enter the code under Profile in the other browser, or run skippy link CODE."),
    offer,
    h("h3", "", "Bring a profile here"),
    h("p", "muted", "This browser becomes that player, and leaves its own results behind."),
    form("row joined", linkWithCare, typed, h("button", "button", "Link")),
  );
  if (!code) offer.querySelector("button")?.focus();
}

/** The panel on one's own profile. */
export async function devicesPanel() {
  const content = h("div", "stack");
  async function draw() {
    const list = await server.ask("devices", {});
    const madeAt = list.recovery_key_at;
    const makeKey = () => showNewKey().then(draw);
    const replaceKey = () =>
      confirmThen("Replace the recovery key?", "The old key stops working.", "Replace", makeKey);
    fill(
      content,
      h("ul", "lines", ...list.devices.map((device) => deviceLine(device, list, draw))),
      h(
        "p",
        "muted",
        madeAt
          ? `Your recovery key was made on ${shortDate(madeAt)}.`
          : "A recovery key brings this profile back if you lose your devices.",
      ),
      madeAt ? button("Replace recovery key", replaceKey) : button("Make a recovery key", makeKey),
    );
  }
  await draw();
  return panel("Devices", content);
}

/** @type {(device: Protocol.Device, list: Reply<"devices">, draw: () => unknown) => HTMLElement} */
function deviceLine({ device, label, linked_at, current, away }, list, draw) {
  const title = label || (linked_at ? "A linked device" : "The first device");
  const notes = [
    current && "this one",
    away && "now plays as someone else",
    linked_at && `linked ${shortDate(linked_at)}`,
  ];
  const former = list.former_name === null ? "a new player" : list.former_name || "its former self";
  const outcome = current
    ? `This browser stops being ${server.name}, and becomes ${former}.`
    : `It can no longer play as you. If it may have seen your recovery key, replace that too.`;
  async function unlink() {
    await server.ask("unlink", { device, player: server.player });
    if (current) return;
    await draw();
    notify("unlinked");
  }
  const ask = () =>
    confirmThen(`Unlink ${current ? "this browser" : title}?`, outcome, "Unlink", unlink);
  return h(
    "li",
    "",
    h("div", "grow", h("bdi", "", title), h("p", "muted", notes.filter(Boolean).join(", "))),
    list.devices.length > 1 && button(current && list.former_name ? "Undo link" : "Unlink", ask),
  );
}

async function showNewKey() {
  const { key } = await server.ask("recovery_key", {});
  dialog(
    "Your recovery key",
    h("p", "", "Keep it somewhere safe: it is shown only now, and whoever has it can play as you."),
    copyBox("input", "Recovery key", key, "Copy"),
    h("p", "muted", "To use it, enter it under Profile, Link a device, or run skippy link KEY."),
  );
}
