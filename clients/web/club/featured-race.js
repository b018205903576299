// The best public race that is on now, for the front page's list.

import { server } from "../net/connection.js";
import { linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { hue, nameTag, progressBar } from "../ui/players.js";

const LEADERS_SHOWN = 3;

/**
 * The state of the race with the most people still in it, or nothing if none is worth watching.
 * @param {Protocol.PublicRace[]} races
 */
export async function bestRace(races) {
  const appeal = (/** @type {Protocol.PublicRace} */ race) => race.appeal ?? 0;
  const [best] = races.filter(appeal).sort((a, b) => appeal(b) - appeal(a));
  const state = best && (await server.ask("look", { match: best.match }).catch(() => null));
  if (state?.phase !== "racing" || !state.settings.public) return;
  // `look` is never late, so under a spectator delay its order would tell too much.
  const leaders = state.settings.spectator_delay ? [] : state.players.slice(0, LEADERS_SHOWN);
  return {
    ...best,
    leaders: leaders.map(({ player, name, kind, home }) => ({ player, name, kind, home })),
  };
}

/** @param {NonNullable<Awaited<ReturnType<typeof bestRace>>>} race */
export function featuredLine({ match, total, goal, locked, leaders }) {
  const lines = leaders.map((row) => {
    const bar = progressBar();
    bar.set(row.home / goal);
    return h("div", `leader ${hue(row.player)}`, nameTag(row), h("b", "", row.home), bar.element);
  });
  return h(
    "li",
    "featured",
    h("p", "grow", h("b", "", "Live now"), ` · ${count(total, "player")} · ${goal} cards`),
    !locked && linkButton("Join late", `m/${match}`),
    linkButton("Watch", `m/${match}?watch`),
    lines.length > 0 && h("div", "leaders", ...lines),
  );
}
