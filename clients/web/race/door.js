// The invite screen, where someone without a seat gives a name and joins or watches.

import { every } from "../base/timers.js";
import { button, form } from "../legacy/controls.js";
import { fill, h, setText } from "../legacy/dom.js";
import { count } from "../legacy/format.js";
import { nameField } from "../legacy/name.js";
import { cardRow, showPage } from "../legacy/page.js";
import { nameTag } from "../legacy/players.js";
import { go } from "../ui/router.js";

/** @import { Match } from "../legacy/match.js" */

const NAMES_SHOWN = 6;
/** The heading, the advice and the main button. */
const WORDS = {
  open: ["You're invited to race", "Everyone gets the same cards.", "Join the race"],
  late: [
    "This race is under way",
    "Join on the running clock, or watch every board live.",
    "Join late",
  ],
  locked: ["This race is locked", "The host takes no new players, but you can watch.", "Watch"],
};
// Whoever has not come in gets no pushes.
const LOOK_EVERY = 2000;

/** @type {(match: Match, pageSignal: AbortSignal) => void} */
export function showDoor(match, pageSignal) {
  const { state } = match;
  // The page goes on to the lobby and the race, and the door's work must not.
  const passed = new AbortController();
  const { signal } = passed;
  pageSignal.addEventListener("abort", () => passed.abort());
  match.listen(signal, () => match.entered && passed.abort());
  const name = nameField();
  /** @param {() => Promise<void>} enter */
  const named = (enter) => () => name.save().then(enter);
  const join = named(() => match.join());
  const watch = named(() => match.watch());
  const isOpen = () => !state.locked || match.hosting;

  const [heading, advice, names] = [h("h1"), h("p", "muted"), h("div", "row")];
  const submit = h("button", "button primary large grow");
  const watching = button("Watch", watch, "large");
  const returning = button("I have raced here before", join, "quiet");
  match.render(signal, () => {
    const { players, total } = state;
    const [title, text, action] =
      WORDS[isOpen() ? (state.phase === "racing" ? "late" : "open") : "locked"];
    setText(heading, title);
    const { goal } = state.settings;
    const first = goal < 104 ? `A sprint: the first to bring ${goal}` : "The first to bring all";
    setText(advice, `${text} ${first} cards home wins.`);
    setText(submit, action);
    watching.hidden = !isOpen();
    returning.hidden = isOpen() || !match.mayJoin;
    const more = total > NAMES_SHOWN && `and ${count(total - NAMES_SHOWN, "other")}`;
    fill(names, ...players.slice(0, NAMES_SHOWN).map(nameTag), more).hidden = !total;
  });
  showPage(
    `Race ${match.code}`,
    "narrow",
    h(
      "section",
      "panel",
      h("div", "crest felt", cardRow("fan", ["JD", "QS", "KH"])),
      heading,
      advice,
      names,
      form(
        "stack",
        () => (isOpen() ? join() : watch()),
        name.element,
        h("div", "row", submit, watching),
        returning,
      ),
    ),
  );
  submit.focus();

  every(LOOK_EVERY, signal, async () => {
    if (!document.hidden) await match.look().catch(() => {});
    if (signal.aborted) return;
    const { party, phase } = match.state;
    if (phase === "finished")
      go(party ? `party/${party}` : `m/${match.code}?results`, { replace: true });
  });
}
