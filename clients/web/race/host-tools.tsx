// The host's tools, in one dialog that every screen of a match opens.

import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { server } from "../net/connection";
import type { Match } from "../net/match";
import { t } from "../text/messages";
import { Button, Form } from "../ui/button";
import { Dialog, showDialog } from "../ui/dialog";
import { Field, Input, Toggle } from "../ui/fields";
import { OverlayLinks } from "../ui/overlay-links";
import { ShareLink } from "../ui/share";
import { toast } from "../ui/toast";
import { EndButton } from "./ending";
import { invitePath } from "./invite";
import { People } from "./people";
import { aboutStandIn, hasCompany } from "./roles";
import "./lobby.css";

const LONGEST_TITLE = 80;

const hasTools = (match: Match) => match.may("lock") || Object.keys(match.state.may_for).length > 0;

export const Lock = ({ match }: { match: Match }) =>
  match.may("lock") ? (
    <Field label={t("race.lock")}>
      <Toggle value={match.state.locked} onChoose={(locked) => match.ask("lock", { locked })} />
    </Field>
  ) : null;

function TitleForm({ party }: { party: Protocol.PartyState }) {
  const title = party.title ?? "";
  const [text, known] = [useSignal(title), useRef(title)];
  // The field follows another host's change, unless something has been typed in it.
  useWork(() => {
    if (text.value === known.current) text.value = title;
    known.current = title;
  }, [title]);
  async function save() {
    await server.ask("title", { party: party.party, title: text.value });
    toast(t("race.title.saved"));
  }
  return (
    <Form look="row joined" onSubmit={save}>
      <span aria-hidden="true">{t("race.title")}</span>
      <Input
        text={text}
        aria-label={t("race.title")}
        placeholder={t("race.title.placeholder")}
        maxLength={LONGEST_TITLE}
      />
      <Button>{t("ui.save")}</Button>
    </Form>
  );
}

function HostTools({ match }: { match: Match }) {
  const { state, party } = match;
  const standIn = aboutStandIn(match);
  const top = useRef<HTMLDivElement>(null);
  // On a phone, the title's field would bring up the keyboard over the tools.
  useWork(() => top.current?.closest("dialog")?.querySelector("button")?.focus(), []);
  return (
    <Dialog title={t("race.hostTools")}>
      <div class="stack" ref={top}>
        {!hasTools(match) && <p role="status">{t("race.hostTools.gone")}</p>}
        {standIn && <p class="muted">{standIn}</p>}
        {party && match.may("title") && <TitleForm party={party} />}
        {hasTools(match) && !state.tournament && (
          <ShareLink label={t("race.invite.friends")} path={invitePath(state)} />
        )}
        <Lock match={match} />
        {hasTools(match) && <People match={match} />}
        {state.party && match.may("overlay") && <OverlayLinks kind="party" code={state.party} />}
        <EndButton match={match} />
      </div>
    </Dialog>
  );
}

/** Nothing for anyone but a host. */
export function HostButton({ match }: { match: Match }) {
  if (!hasTools(match) || !hasCompany(match.state)) return null;
  const show = () => showDialog(<HostTools match={match} />);
  return (
    <Button icon="crown" aria-label={t("race.hostTools")} onPress={show}>
      {t("race.host")}
    </Button>
  );
}
