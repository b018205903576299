// The invite screen, where someone without a seat gives a name and joins or watches.

import { cardRow } from "../ui/card-art.js";
import { button, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { nameField } from "../ui/name.js";
import { showPage } from "../ui/page.js";
import { nameTag } from "../ui/players.js";

/** @import { Match } from "../net/match.js" */

const NAMES_SHOWN = 6;

/** @param {Match} match */
export function showDoor(match) {
  const { phase, locked, players, total } = match.state;
  const open = !locked || match.hosting;
  const late = phase === "racing";
  const name = nameField();
  /** @param {() => Promise<void>} enter */
  const named = (enter) => () => name.save().then(enter);
  const join = named(() => match.join());
  const watch = named(() => match.watch());

  const heading = late ? "This race is under way" : "You're invited to race";
  const advice = late
    ? "Join on the running clock, or watch every board live."
    : "Everyone gets the same cards. The first to bring them home wins.";
  const submit = h(
    "button",
    "button primary large grow",
    open ? (late ? "Join late" : "Join the race") : "Watch",
  );
  showPage(
    `Race ${match.code}`,
    "narrow",
    h(
      "section",
      "panel",
      h("div", "crest felt", cardRow("fan", ["JD", "QS", "KH"])),
      h("h1", "", open ? heading : "This race is locked"),
      h("p", "muted", open ? advice : "The host takes no more players, but you can watch."),
      total > 0 &&
        h(
          "div",
          "row",
          ...players.slice(0, NAMES_SHOWN).map(nameTag),
          total > NAMES_SHOWN && `and ${count(total - NAMES_SHOWN, "other")}`,
        ),
      form(
        "stack",
        open ? join : watch,
        name.element,
        h("div", "row", submit, open && button("Watch", watch, "large")),
      ),
    ),
  );
  submit.focus();
}
