// Links to send to others, with a copy button or as a QR code.

import { BASE } from "../base/address.js";
import { server } from "../net/connection.js";
import { button, notify } from "./controls.js";
import { h } from "./dom.js";

/**
 * The address at which others can reach a path.
 * @param {string} path
 */
export const publicLink = (path) => new URL(path, server.url ?? BASE).href;

/** @type {WeakMap<Element, () => Element>} */
const redraws = new WeakMap();

/**
 * An element that is drawn again whenever the server's public address changes.
 * @template {HTMLElement} E
 * @param {() => E} draw
 * @returns {E}
 */
export function followingAddress(draw) {
  const element = draw();
  element.dataset.address = publicLink("");
  redraws.set(element, () => followingAddress(draw));
  return element;
}

function redrawOutdated() {
  for (const element of document.querySelectorAll("[data-address]"))
    if (element.getAttribute("data-address") !== publicLink(""))
      element.replaceWith(redraws.get(element)?.() ?? element);
}

server.statusChanges.listen(null, redrawOutdated);
server.pushes.listen(null, ({ type }) => type === "address" && queueMicrotask(redrawOutdated));

/** @type {(tag: "input" | "textarea", label: string, value: string, action: string) => HTMLElement} */
export function copyBox(tag, label, value, action) {
  const onfocus = () => input.select();
  const input = h(tag, { readonly: true, "aria-label": label, onfocus });
  input.value = value;
  async function copy() {
    input.select();
    // Plain HTTP has no clipboard API.
    const written = await navigator.clipboard?.writeText(value).then(
      () => true,
      () => false,
    );
    notify(written || document.execCommand("copy") ? "Copied" : "Copy the selected text");
  }
  return h("div", "row joined", input, button(action, copy, "", "link"));
}

/** @type {(label: string, path: string) => HTMLElement} */
export const linkBox = (label, path) =>
  followingAddress(() => copyBox("input", label, publicLink(path), "Copy link"));

/** @param {string} path */
export const qrCode = (path) =>
  followingAddress(() =>
    h("img", {
      class: "qr",
      src: `qr.svg?text=${encodeURIComponent(publicLink(path))}`,
      alt: "QR code of the link",
    }),
  );
