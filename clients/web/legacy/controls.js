// Buttons, fields, notices and dialogs.

import { PATHS } from "../ui/icon.js";
import { Toasts, toastError } from "../ui/toast.js";
import { h, svg } from "./dom.js";
import { dropIsland, island } from "./mount.js";

/** @import { IconName as Icon } from "../ui/icon.js" */

export const notify = toastError;

/** @param {Icon} name */
export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );

/**
 * A listener that shows what goes wrong, and ignores a second press while the first is at work.
 * @type {(action: () => unknown) => (event: Event) => Promise<void>}
 */
function guarded(action) {
  let busy = false;
  return async (event) => {
    event.preventDefault();
    if (busy) return;
    try {
      const outcome = action();
      busy = outcome instanceof Promise;
      if (busy) await outcome;
    } catch (error) {
      notify(error);
    }
    busy = false;
  };
}

/** @type {(label: string, action: () => unknown, style?: string, picture?: Icon) => HTMLButtonElement} */
export const button = (label, action, style = "", picture) =>
  h(
    "button",
    { type: "button", class: `button ${style}`, onclick: guarded(action) },
    picture && icon(picture),
    h("span", "", label),
  );

/** @type {(label: string, action: () => unknown, picture: Icon) => HTMLButtonElement} */
export function iconButton(label, action, picture) {
  const element = button(label, action, "icon-only", picture);
  element.title = label;
  return element;
}

/** @type {(label: string, href: string, style?: string) => HTMLElement} */
export const linkButton = (label, href, style = "") =>
  h("a", { class: `button ${style}`, href }, label);

/** @type {(style: string, submit: () => unknown, ...content: Child[]) => HTMLElement} */
export const form = (style, submit, ...content) =>
  h("form", { class: style, onsubmit: guarded(submit) }, ...content);

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export const field = (label, control) => h("label", "field", h("span", "", label), control);

/** @type {<T>(options: [T, string][], value: T, choose: (value: T) => unknown) => HTMLSelectElement} */
export function select(options, value, choose) {
  const element = h(
    "select",
    { onchange: () => choose(options[element.selectedIndex][0]) },
    ...options.map(([option, label]) => h("option", { selected: option === value }, label)),
  );
  return element;
}

/** @type {(checked: boolean, choose: (on: boolean) => unknown) => HTMLInputElement} */
export function toggle(checked, choose) {
  const onchange = () => choose(element.checked);
  const element = h("input", { type: "checkbox", checked, onchange });
  return element;
}

/** @type {(title: string, ...content: Child[]) => HTMLElement} */
export const panel = (title, ...content) => h("section", "panel", h("h2", "", title), ...content);

/** @type {(title: string, ...content: Child[]) => HTMLDialogElement} */
export function dialog(title, ...content) {
  /** @type {() => void} */
  const close = () => element.close();
  const toasts = island(Toasts, {});
  const element = h(
    "dialog",
    {
      "aria-label": title,
      onclose() {
        dropIsland(toasts);
        element.remove();
      },
      onclick: (/** @type {Event} */ event) => event.target === element && close(),
    },
    h(
      "div",
      "panel",
      h("div", "row spread", h("h2", "", title), iconButton("Close", close, "close")),
      ...content,
    ),
    toasts,
  );
  document.body.append(element);
  element.showModal();
  element.querySelector("form")?.querySelector("input")?.focus();
  return element;
}

/** @type {(title: string, text: string, label: string, action: () => unknown) => void} */
export function confirmThen(title, text, label, action) {
  const agree = () => {
    box.close();
    return action();
  };
  const cancel = button("Cancel", () => box.close());
  const buttons = h("div", "row", button(label, agree, "primary"), cancel);
  const box = dialog(title, h("p", "", text), buttons);
}
