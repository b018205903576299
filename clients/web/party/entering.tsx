// /party/CODE: leads into a lobby or a race that is on, and otherwise shows the party's own page.

import { useSignal } from "@preact/signals";
import { useOpened } from "../base/lifetime";
import { pause } from "../base/timers";
import { PlayedBefore } from "../club/recognition";
import { asksToWatch } from "../match/entering";
import { server } from "../net/connection";
import { Refusal } from "../net/refusal";
import { t } from "../text/messages";
import { explain } from "../text/sentences";
import { MessagePage, Unready } from "../ui/page";
import { go, type Visit } from "../ui/router";
import { lookIfKept, OwnPage } from "./page";

const KNOCK_EVERY = 2000;

/** The party, as soon as it lets this player in. `barred` is told each refusal until then. */
async function admitted(party: string, closed: AbortSignal, barred: (why: Refusal) => void) {
  while (!closed.aborted) {
    try {
      return await server.ask("party", { party });
    } catch (error) {
      if (!(error instanceof Refusal && error.frame.code === "forbidden")) throw error;
      barred(error);
      await pause(KNOCK_EVERY);
    }
  }
}

/** The match to go straight to. A spectator always gets one, since its finish may be yet to come. */
async function matchToOpen({ match, over }: Protocol.PartyState, query: URLSearchParams) {
  const watches = asksToWatch(query);
  if (!match || query.has("page")) return null;
  if (!over) return watches ? `m/${match}?watch` : `m/${match}`;
  return watches && (await lookIfKept(match)) ? `m/${match}?watch&results` : null;
}

export function PartyPage({ param, query }: Visit) {
  const bar = useSignal<Refusal | null>(null);
  async function open(closed: AbortSignal) {
    const party = await admitted(param, closed, (why) => {
      bar.value = why;
    });
    const path = party && (await matchToOpen(party, query));
    if (!path || closed.aborted) return party?.party;
    go(path, { replace: true });
  }
  const { value: code, error } = useOpened(open, []);
  if (code) return <OwnPage code={code} />;
  if (error || !bar.value) return <Unready error={error} />;
  const text = t("party.barred.text", { reason: explain(bar.value) });
  return (
    <MessagePage title={t("party.barred")} text={text}>
      <PlayedBefore party={param} />
    </MessagePage>
  );
}
