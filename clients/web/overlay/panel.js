// A card of the overlay as it is drawn: the title, the clock, the teams and the places.

import { fill, h, setText } from "../legacy/dom.js";
import { scoreboard } from "./scoreboard.js";

/** @import { Card } from "./captions.js" */

/** @param {number} room How many lines it has for teams and players. */
export function cardPanel(room) {
  const [title, heading, time] = [h("h1"), h("h2"), h("b", { role: "timer" })];
  const [teams, places] = [h("ol", { class: "teams", "aria-label": "Teams" }), scoreboard()];
  const header = h("header", "", title, heading, time);
  const element = h("section", "scores", header, teams, places.element);
  let [teamsDrawn, since] = ["", 0];

  /** @type {(card: Card | undefined, name: string, now: number) => void} */
  function update(card, name, now) {
    element.hidden = !card;
    if (!card) return;
    const sides = card.teams ?? [];
    setText(title, name);
    if (heading.textContent !== card.heading) since = now;
    setText(heading, card.heading);
    setText(time, card.time ?? "");
    if (`${sides}` !== teamsDrawn)
      fill(teams, ...sides.map(([team, figure]) => h("li", "", team, h("b", "", figure))));
    teamsDrawn = `${sides}`;
    places.update(card.entries, card.total, Math.max(4, room - sides.length), now - since);
  }
  return { element, update };
}
