// The invite screen, where someone without a seat gives a name and joins or watches.

import { every } from "../base/timers.js";
import { cardRow } from "../ui/card-art.js";
import { button, form } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { nameField } from "../ui/name.js";
import { showPage } from "../ui/page.js";
import { nameTag } from "../ui/players.js";
import { go } from "../ui/router.js";

/** @import { Match } from "../net/match.js" */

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
    const now = !document.hidden && (await match.ask("look").catch(() => null));
    if (!now || signal.aborted) return;
    const { party, phase } = now;
    if (phase === "finished")
      return go(party ? `party/${party}` : `m/${match.code}?results`, { replace: true });
    Object.assign(state, now);
    match.refresh();
  });
}
