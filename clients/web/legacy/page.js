// The frame of a hand-built page, and the components that such pages use, as elements.

import { LessonButton, LessonOffer } from "../lesson/offer.js";
import { CardRow } from "../ui/card-row.js";
import { HowToPlay } from "../ui/help.js";
import { Brand, CommonTools, Header } from "../ui/page.js";
import { linkButton } from "./controls.js";
import { h } from "./dom.js";
import { explain } from "./format.js";
import { island, mount } from "./mount.js";
import { markNamesakes } from "./players.js";

export const brand = () => island(Brand, {});
export const commonTools = () => [island(CommonTools, {})];
export const howToPlay = () => island(HowToPlay, {});
export const lessonOffer = () => island(LessonOffer, { waiting: true });
export const lessonButton = (look = "") => island(LessonButton, { look, waiting: true });
/** @type {(look: "fan", cards: Card[]) => HTMLElement} */
export const cardRow = (look, cards) => island(CardRow, { look, cards });

/** @type {(title: string, style: string, ...content: Child[]) => void} */
export function showPage(title, style, ...content) {
  mount(title, h("div", `page ${style}`, island(Header, {}), h("main", "", ...content)));
  markNamesakes();
}

/** @type {(title: string, message: unknown, ...actions: Child[]) => void} */
export function showMessage(title, message, ...actions) {
  const buttons = h("div", "row", ...actions, linkButton("Home", "./"));
  const text = h("p", "", `${explain(message)}.`);
  showPage(title, "narrow", h("section", "panel", h("h1", "", title), text, buttons));
}
