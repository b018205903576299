// The header and layout that all pages share but the playing screen, and pages for messages.

import logo from "../icon.svg";
import { server } from "../net/connection.js";
import { button, iconButton, linkButton } from "./controls.js";
import { h } from "./dom.js";
import { explain, isLoadFailure } from "./format.js";
import { icon } from "./icons.js";
import { markNamesakes } from "./players.js";
import { showPreferences } from "./preferences.js";
import { mount, pageSignal } from "./router.js";

export const brand = () =>
  h(
    "a",
    { class: "brand", href: "./", "aria-label": "Skippy Race home" },
    h("img", { src: logo, alt: "" }),
    h("span", "", "Skippy Race"),
  );

export const showHelp = async () => (await import("./help.js")).showHelp();

export const commonTools = () => [
  iconButton("How to play", showHelp, "help"),
  iconButton("Options", showPreferences, "options"),
];

/** @type {[string, string, import("./icons.js").Icon][]} */
const SECTIONS = [
  ["Daily", "daily", "day"],
  ["Leaderboard", "leaderboard", "podium"],
  ["Profile", "profile", "person"],
];

const sections = () =>
  h(
    "nav",
    "row tight",
    ...SECTIONS.map(([label, href, picture]) =>
      h(
        "a",
        { href, class: "button", "aria-current": location.pathname.endsWith(`/${href}`) && "page" },
        icon(picture),
        h("span", "", label),
      ),
    ),
  );

/** @type {(title: string, style: string, ...content: Child[]) => void} */
export function showPage(title, style, ...content) {
  const header = h("header", "row tight joined", brand(), sections(), ...commonTools());
  mount(title, h("div", `page ${style}`, header, h("main", "", ...content)));
  markNamesakes();
}

/** @type {(title: string, message: unknown, ...actions: Child[]) => void} */
export function showMessage(title, message, ...actions) {
  const buttons = h("div", "row", ...actions, linkButton("Home", "./"));
  const text = h("p", "", `${explain(message)}.`);
  showPage(title, "narrow", h("section", "panel", h("h1", "", title), text, buttons));
}

let hadOutage = false;
server.status.listen(null, (status) => {
  hadOutage ||= status === "offline";
});

/**
 * A page whose files were lost to an outage reloads by itself once the server is back.
 * @param {unknown} error
 */
export function showFailure(error) {
  if (isLoadFailure(error)) {
    const reloadIfBack = () => hadOutage && server.online && location.reload();
    server.status.listen(pageSignal(), reloadIfBack);
    reloadIfBack();
  }
  showMessage(
    "That didn't work",
    error,
    button("Try again", () => location.reload()),
  );
  document.querySelector(".page")?.classList.add("failure");
}
