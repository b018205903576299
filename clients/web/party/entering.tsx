// /party/CODE: leads into a lobby or a race that is on, and otherwise shows the party's own page.

import { useOpened, useWork } from "../base/lifetime";
import { PlayedBefore } from "../club/recognition";
import { asksToWatch } from "../match/entering";
import { server } from "../net/connection";
import { useParty } from "../net/party";
import { Refusal } from "../net/refusal";
import { useReply } from "../net/replies";
import { t } from "../text/messages";
import { explain } from "../text/sentences";
import { MessagePage, Unready } from "../ui/page";
import { go, revisit, type Visit } from "../ui/router";
import { lookIfKept, OwnPage } from "./page";

/** The match to go straight to. A spectator always gets one, since its finish may be yet to come. */
async function matchToOpen({ match, over }: Protocol.PartyState, query: URLSearchParams) {
  const watches = asksToWatch(query);
  if (!match || query.has("page")) return null;
  if (!over) return watches ? `m/${match}?watch` : `m/${match}`;
  return watches && (await lookIfKept(match)) ? `m/${match}?watch&results` : null;
}

const isForbidden = (error: unknown) =>
  error instanceof Refusal && error.frame.code === "forbidden";

/** Says why the party does not let this player in, and opens it as soon as it does. */
function Barred({ party, why }: { party: string; why: unknown }) {
  const { value, error = why } = useReply("party", { party });
  useWork(() => value && revisit(), [value]);
  if (!isForbidden(error)) return <Unready error={error} />;
  const text = t("party.barred.text", { reason: explain(error) });
  // A refusal has no `may`. The lock keeps out a stranger, but not the member that they may be.
  const mayAsk = server.place === "tunnel" && (error as Refusal).frame.key === "party_locked";
  return (
    <MessagePage title={t("party.barred")} text={text}>
      <PlayedBefore party={party} may={mayAsk ? ["ask_recognition"] : []} />
    </MessagePage>
  );
}

function Inside({ code }: { code: string }) {
  const { value: party, error } = useParty(code);
  if (party) return <OwnPage party={party} />;
  const wasRemoved = !!error && !(error instanceof Refusal);
  return wasRemoved ? <Barred party={code} why={error} /> : <Unready error={error} />;
}

export function PartyPage({ param, query }: Visit) {
  async function open(closed: AbortSignal) {
    const party = await server.ask("party", { party: param });
    const path = await matchToOpen(party, query);
    if (!path || closed.aborted) return party.party;
    go(path, { replace: true });
  }
  const { value: code, error } = useOpened(open, []);
  if (code) return <Inside code={code} />;
  return isForbidden(error) ? <Barred party={param} why={error} /> : <Unready error={error} />;
}
