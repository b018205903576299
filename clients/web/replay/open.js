// Opens the replay of a match that the server stores.

import { server } from "../net/connection.js";
import { readRecord } from "./record.js";
import { showReplay } from "./screen.js";

/**
 * Fetch a finished match's record, and play it back.
 * @type {(state: MatchState, visit: Visit) => Promise<void>}
 */
export async function replayMatch({ match }, visit) {
  let text = "";
  /** @type {string | null} */
  let cursor = null;
  do {
    /** @type {Reply<"record">} */
    const part = await server.ask("record", { match, cursor });
    if (visit.signal.aborted) return;
    text += part.text;
    cursor = part.cursor;
  } while (cursor !== null);
  showReplay(readRecord(text), visit, true);
}
