// /quick: into the next public race.

import { server } from "../net/connection.js";
import { go } from "../ui/router.js";

/** @param {Visit} visit */
export async function show({ signal }) {
  const { match, offer_bot_after: after, bot_level: level } = await server.ask("quick", {});
  if (signal.aborted) return;
  go(`m/${match}`, { replace: true, state: { botOffer: { after, level } } });
}
