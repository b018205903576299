// The player's recent parties, so that a regular group needs no new link.

import { every } from "../base/timers.js";
import { server } from "../net/connection.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { shortDate } from "./dates.js";

const MOST_SHOWN = 3;
const LIST_EVERY = 10_000;

/**
 * Hidden until there is one. A race against bots alone is not worth going back to.
 * @param {AbortSignal} signal
 */
export function recentParties(signal) {
  const element = h("nav", { class: "ways parties", "aria-label": "Your parties", hidden: true });
  let listed = "";
  every(LIST_EVERY, signal, async () => {
    const reply = !(document.hidden && listed) && (await server.ask("parties", {}).catch(() => {}));
    if (!reply) return;
    const shown = reply.parties.filter((x) => x.members > 1 || x.title).slice(0, MOST_SHOWN);
    if (listed !== JSON.stringify(shown)) fill(element, ...shown.map(card));
    listed = JSON.stringify(shown);
    element.hidden = !shown.length;
  });
  return element;
}

/** @param {Protocol.RecentParty} party */
function card({ party, title, names, connected, at }) {
  const company = names.flatMap((name, i) => [i ? ", " : "With ", h("bdi", "", name)]);
  return h(
    "a",
    { class: "panel row joined", href: `party/${party}` },
    h(
      "div",
      "grow",
      h("b", "", ...(title ? [h("bdi", "", title)] : company)),
      h("p", "muted", ...(title && names.length ? company : [shortDate(at)])),
    ),
    connected > 0 && h("span", "chip good", `${connected} here now`),
    icon("forward"),
  );
}
