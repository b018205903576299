// /quick: into the next race with a stranger.

import { useOpened } from "../base/lifetime";
import { server } from "../net/connection";
import { Unready } from "../ui/page";
import { go } from "../ui/router";

async function pair(closed: AbortSignal) {
  const { match, offer_bot_after: after, bot_level: level } = await server.ask("quick", {});
  if (!closed.aborted) go(`m/${match}`, { replace: true, state: { botOffer: { after, level } } });
}

export const QuickPage = () => <Unready error={useOpened(pair, []).error} />;
