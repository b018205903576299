// The screen that waits for a rival in a quick race, and offers a bot.

import { button, linkButton, panel } from "../legacy/controls.js";
import { h } from "../legacy/dom.js";
import { cardRow, howToPlay, lessonButton, lessonOffer, showPage } from "../legacy/page.js";
import { raceAtOnce } from "../play/new-race.js";

/** @import { Match } from "../legacy/match.js" */

// For someone who came by the list of public races.
const USUAL_OFFER = { after: 15, level: 2 };

/**
 * It shows once the wait has grown long.
 * @type {(match: Match, offer: typeof USUAL_OFFER) => HTMLElement}
 */
export function botOffer(match, { after, level }) {
  async function race() {
    // First, so that nobody is paired with a player who is on the way out.
    await match.giveUpSeat();
    await raceAtOnce({ bots: [level] });
  }
  const offer = h("div", { class: "offer", role: "status" });
  const text = h("p", "grow", "This is taking a while.");
  setTimeout(() => offer.append(text, button("Race a bot instead", race, "primary")), after * 1000);
  return offer;
}

/** @type {(match: Match, signal: AbortSignal) => void} */
export function showSearch(match) {
  showPage(
    "Quick race",
    "lobby searching",
    lessonOffer(),
    h(
      "section",
      "hero felt",
      h(
        "div",
        "stack",
        h("h1", "", "Looking for a rival…"),
        h("p", "", "The countdown starts as soon as someone else comes."),
        botOffer(match, history.state?.botOffer ?? USUAL_OFFER),
        h("div", "row", linkButton("Stop looking", "./", "quiet")),
      ),
      cardRow("fan", ["??", "??", "??"]),
    ),
    panel("New to Skippy?", howToPlay(), lessonButton("")),
  );
}
