// /party/CODE: leads to what is happening now, be it a lobby, a race or the last results.

import { pause } from "../base/timers.js";
import { button } from "../legacy/controls.js";
import { explain } from "../legacy/format.js";
import { showMessage, showPage } from "../legacy/page.js";
import { server } from "../net/connection.js";
import { nextMatch } from "../net/party.js";
import { Refusal } from "../net/refusal.js";
import { go } from "../ui/router.js";

const KNOCK_EVERY = 2000;

/** @param {Visit} visit */
export async function show({ param, query, signal }) {
  const party = await admitted(param, signal);
  if (!party) return;
  const { match, over } = party;
  const last = match && over && (await server.ask("look", { match }).catch(() => null));
  const readable = match && (!over || last);
  if (signal.aborted) return;
  const view = query.has("watch") && (!last || last.delayed_until) ? "?watch" : over ? "?results" : "";
  if (readable) return go(`m/${match}${view}`, { replace: true });

  // The server no longer keeps its last match.
  const { eveningPanel } = await import("../race/evening.js");
  if (signal.aborted) return;
  const open = async () => go(`m/${await nextMatch(party)}`, { replace: true });
  const again = button("Race again", open, "primary large");
  showPage(party.title ?? `Party ${party.party}`, "medium", eveningPanel(party), again);
}

/**
 * The party, as soon as it lets this player in. Nothing if they leave before that.
 * @type {(party: string, signal: AbortSignal) => Promise<Reply<"party"> | undefined>}
 */
async function admitted(party, signal) {
  for (let told = false; !signal.aborted; told = true) {
    try {
      return await server.ask("party", { party });
    } catch (error) {
      if (!(error instanceof Refusal && error.frame.code === "forbidden")) throw error;
      if (!told && !signal.aborted)
        showMessage("You can't come in yet", `${explain(error)}. This page opens once you can`);
      await pause(KNOCK_EVERY);
    }
  }
}
