// Lets a visitor through the tunnel say which member of a party they are.

import { useSignal } from "@preact/signals";
import { server } from "../net/connection";
import { askRecognition, recognitions } from "../net/recognition";
import { useReply } from "../net/replies";
import { isolate, type Phrase, t } from "../text/messages";
import { explain } from "../text/sentences";
import { Button, Form } from "../ui/button";
import { askFirst, Dialog, showDialog, useCloseDialog } from "../ui/dialog";
import { Field, Input } from "../ui/fields";
import { idMark } from "../ui/names";
import { deviceLabel } from "./linking";

type Claim = { player: string } | { name: string };

function NameForm({ ask }: { ask: (claim: Claim) => unknown }) {
  const name = useSignal("");
  return (
    <Form onSubmit={() => ask({ name: name.value })}>
      <Field label={t("club.recognise.name")}>
        <Input text={name} required maxLength={24} />
      </Field>
      <Button look="primary">{t("club.recognise.ask")}</Button>
    </Form>
  );
}

function label({ name, player }: Protocol.AbsentMember, all: Protocol.AbsentMember[]) {
  const hasNamesake = all.some((other) => other.player !== player && other.name === name);
  return (hasNamesake ? `${isolate(name)} ${isolate(idMark(player))}` : isolate(name)) as Phrase;
}

function WhichMember({ party, path }: { party: string; path: string }) {
  const { value, error } = useReply("absent_members", { party });
  const absent = value?.members;
  const close = useCloseDialog();
  async function ask(claim: Claim) {
    const send = () => askRecognition({ party, label: deviceLabel(), ...claim }, path).then(close);
    const { total } = await server.ask("history", { limit: 1 });
    if (!total) return send();
    const name = isolate(server.name);
    askFirst({
      title: t("club.link.leave", { name }),
      text: t("club.link.leave.games", { name, total }),
      agree: t("club.recognise.ask"),
      action: send,
    });
  }
  return (
    <Dialog title={t("club.recognise.title")}>
      <p class="muted">{t("club.recognise.about")}</p>
      {!!error && <p class="problem">{t("ui.sentence", { text: explain(error) })}</p>}
      {absent === null && <NameForm ask={ask} />}
      {absent?.length === 0 && <p>{t("club.recognise.nobody")}</p>}
      <div class="row">
        {absent?.map((member) => (
          <Button key={member.player} look="large" onPress={() => ask({ player: member.player })}>
            {label(member, absent)}
          </Button>
        ))}
      </div>
    </Dialog>
  );
}

interface Offered {
  party?: string | null;
  tournament?: string | null;
  may: string[];
}

/** One quiet button, for those to whom the server offers it. A newcomer passes it by. */
export function PlayedBefore({ party, tournament, may }: Offered) {
  const code = tournament ?? party;
  const isWaiting = recognitions.value.own?.state === "waiting";
  if (!code || !may.includes("ask_recognition") || isWaiting) return null;
  const path = `${tournament ? "t" : "party"}/${code}`;
  return (
    <div>
      <Button look="quiet" onPress={() => showDialog(<WhichMember party={code} path={path} />)}>
        {t("club.recognise")}
      </Button>
    </div>
  );
}
