// A match's record file, which the server sends in parts.

import { server } from "./connection";

export async function recordText(match: string, closed?: AbortSignal) {
  let text = "";
  let cursor: string | null = null;
  do {
    const part: Reply<"record"> = await server.ask("record", { match, cursor });
    closed?.throwIfAborted();
    text += part.text;
    cursor = part.cursor;
  } while (cursor !== null);
  return text;
}
