import { server } from "../net/connection.js";
import { readRecord } from "./record.js";
import { showReplay } from "./screen.js";

/**
 * Fetch a finished match's record, and play it back.
 * @type {(state: MatchState, visit: Visit) => Promise<void>}
 */
export async function replayMatch({ match }, visit) {
  let text = "";
  let cursor;
  do {
    const part = await server.ask("record", { match, cursor });
    if (visit.signal.aborted) return;
    text += part.text;
    cursor = part.cursor;
  } while (cursor !== null);
  showReplay(readRecord(text), visit, true);
}
