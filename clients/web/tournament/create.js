// The dialog that opens a tournament's sign-up.

import { dialog, field, form, notify, select, toggle } from "../legacy/controls.js";
import { fill, h } from "../legacy/dom.js";
import { server } from "../net/connection.js";
import { CHOICES, lasting } from "../race/settings.js";
import { go } from "../ui/router.js";
import "../css/tournament.css";

/** @type {[number, string][]} */
const SIZES = [2, 3, 4, 5, 6, 8, 10, 12, 16, 24].map((size) => [
  size,
  size === 2 ? "2: a knockout" : `${size} players`,
]);

/** @param {() => Promise<void>} saveName */
export function holdTournament(saveName) {
  /** @type {Record<string, unknown>} */
  const terms = {
    heat_size: 4,
    pause: 60,
    goal: 104,
    time_limit: 1200,
    grace: null,
    undo: "free",
    countdown: 5,
    spectator_delay: 60,
  };
  /** @param {string} name */
  const setter = (name) => (/** @type {unknown} */ value) => {
    terms[name] = value;
  };
  /** @type {(name: string, label: string, options: [unknown, string][]) => HTMLElement} */
  const choice = (name, label, options) => field(label, select(options, terms[name], setter(name)));

  const title = h("input", { required: true, maxlength: 80, placeholder: "Club night" });
  const start = h("input", { type: "datetime-local" });
  const advance = h("div");
  /** @param {number} size */
  function chooseSize(size) {
    Object.assign(terms, { heat_size: size, advance: size >> 1 });
    /** @type {[number, string][]} */
    const options = Array.from({ length: size - 1 }, (_, i) => [
      i + 1,
      i ? `The best ${i + 1}` : "The winner",
    ]);
    fill(advance, choice("advance", "Who goes through", options));
  }
  chooseSize(4);
  const playing = toggle(true, () => {});

  async function create() {
    await saveName();
    const startsAt = start.value ? new Date(start.value).getTime() : null;
    const fields = { ...terms, title: title.value, starts_at: startsAt };
    const { tournament } = await server.ask("create_tournament", fields);
    if (playing.checked) await server.ask("enter", { tournament }).catch(notify);
    go(`t/${tournament}`);
  }
  const offered = CHOICES.filter(([name]) => name in terms);
  const [goal, limit, ...rest] = offered.map((each) => choice(...each));
  dialog(
    "Hold a tournament",
    h("p", "muted", "People sign up by one link. Then it runs itself, from the heats to a final."),
    form(
      "stack terms",
      create,
      field("Title", title),
      field("Start", start),
      h("p", "muted", "In your own time zone. Leave it empty to start by hand."),
      field("Heats of", select(SIZES, 4, chooseSize)),
      advance,
      goal,
      limit,
      field("I play too", playing),
      h(
        "details",
        "",
        h("summary", "muted", "More settings"),
        choice("pause", "Longest break", [30, 60, 120, 300, 600].map(lasting)),
        ...rest,
        field("List the heats for spectators", toggle(false, setter("public"))),
        field("Tell this server's chat channel", toggle(false, setter("announce"))),
      ),
      h("button", "button primary", "Open the sign-up"),
    ),
  );
}
