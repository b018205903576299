// What the server is told when a match's page is left. A seat in a running race is never given up.

import { server } from "./connection";

/** What decides how a match is left. */
interface Match {
  code: string;
  state: MatchState;
  seated: boolean;
  watching: unknown;
  you?: Protocol.Player;
}

/** The code of the match whose page is open. */
let shown = "";

const tell = (type: "leave" | "unwatch", match: string): unknown =>
  server.send(type, { match }).catch(() => {});

// A seat that was kept would count as being at the party, and the next lobby would wait for it.
server.pushes.listen(null, (push) => {
  if (push.type === "finished" && push.match !== shown) tell("leave", push.match);
});

export function leaveWithPage(match: Match, closed: AbortSignal) {
  shown = match.code;
  closed.addEventListener("abort", () => {
    shown = "";
    leave(match);
  });
}

/** Does nothing if a page has come back to the match since. */
export function leave({ code, state, seated, watching, you }: Match) {
  if (code === shown) return;
  const playing = ["countdown", "racing"].includes(state.phase) && you?.status === "racing";
  // When a host leaves, a stand-in takes over at once.
  const hosting = [state.owner, ...state.cohosts, state.host].includes(server.player);
  if (seated ? !playing : watching && hosting && !you) tell("leave", code);
  else if (watching) tell("unwatch", code);
}
