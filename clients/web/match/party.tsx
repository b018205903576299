// /party/CODE: leads to what is happening now, be it a lobby, a race or the last results.

import { useSignal } from "@preact/signals";
import { useOpened } from "../base/lifetime";
import { pause } from "../base/timers";
import { server } from "../net/connection";
import { useParty } from "../net/party";
import { isPassing, Refusal } from "../net/refusal";
import { EveningPanel } from "../race/evening";
import { isolate, t } from "../text/messages";
import { explain } from "../text/sentences";
import { Button } from "../ui/button";
import { MessagePage, Page, Unready } from "../ui/page";
import { go, type Visit } from "../ui/router";
import { asksToWatch } from "./entering";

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

const isKept = (match: string) =>
  server.ask("look", { match }).catch((error) => (isPassing(error) ? Promise.reject(error) : null));

/** A party whose last match the server no longer keeps. */
function Dormant({ code }: { code: string }) {
  const { value: party, error } = useParty(code);
  if (!party) return <Unready error={error} />;
  async function raceAgain() {
    const { match } = await server.ask("rematch", { match: code });
    go(`m/${match}`, { replace: true });
  }
  const title = party.title ? isolate(party.title) : t("match.party", { code: isolate(code) });
  return (
    <Page title={title} look="medium">
      <h1>{title}</h1>
      <EveningPanel party={party} />
      {party.may.includes("rematch") && (
        <Button look="primary large" onPress={raceAgain}>
          {t(party.over ? "race.next.again" : "race.next.join")}
        </Button>
      )}
    </Page>
  );
}

export function PartyPage({ param, query }: Visit) {
  const bar = useSignal<Refusal | null>(null);
  async function open(closed: AbortSignal) {
    const party = await admitted(param, closed, (why) => {
      bar.value = why;
    });
    const match = party?.match && (!party.over || (await isKept(party.match))) && party.match;
    if (!party || !match || closed.aborted) return party?.party;
    const views = [asksToWatch(query) && "watch", party.over && "results"].filter(Boolean);
    go(`m/${match}${views.length ? "?" : ""}${views.join("&")}`, { replace: true });
  }
  const { value: dormant, error } = useOpened(open, []);
  if (dormant) return <Dormant code={dormant} />;
  if (error || !bar.value) return <Unready error={error} />;
  const text = t("match.barred.text", { reason: explain(bar.value) });
  return <MessagePage title={t("match.barred")} text={text} />;
}
