// The banners of a request to be recognised: the asker's, and the one that the operator answers.

import { useSignal } from "@preact/signals";
import { useWork } from "../base/lifetime";
import { server } from "../net/connection";
import { recognitions, withdrawRecognition } from "../net/recognition";
import { dateAndTime, facts } from "../text/format";
import { isolate, rich, t } from "../text/messages";
import { sentence } from "../text/sentences";
import { Button } from "../ui/button";
import { chime } from "../ui/sound";
import { toast } from "../ui/toast";
import "./recognition.css";

// A request that has only just taken another's place must not get the press that was meant for that.
const READING_TIME = 1000;

const digits = (number: string) => (
  <b class="check-number" dir="ltr" translate={false}>
    {number}
  </b>
);

function Own({ own }: { own: Protocol.OwnRecognition }) {
  const name = isolate(own.name);
  const isWaiting = own.state === "waiting";
  return (
    <aside class="recognition" aria-label={t("shell.recognition")}>
      <div class="grow" role="status">
        <b>{t(`shell.recognition.${own.state}`, { name })}</b>
        {isWaiting && <p>{rich("shell.recognition.tell", { number: digits(own.number) })}</p>}
      </div>
      <Button onPress={withdrawRecognition}>{t(isWaiting ? "ui.cancel" : "ui.close")}</Button>
    </aside>
  );
}

/** The asker chose the label, so it comes last and in quotes. */
const about = ({ member, name, title, party, label }: Protocol.WaitingRecognition) =>
  facts(
    member && member.name !== name && t("shell.recognition.typed", { name: isolate(name) }),
    member?.is_host && t("shell.recognition.host"),
    member?.is_racing && t("shell.recognition.racing"),
    member && t("shell.recognition.seen", { at: dateAndTime(member.seen_at) }),
    t("shell.recognition.party", { party: isolate(title ?? party) }),
    !!label && t("shell.recognition.device", { label: isolate(label) }),
  );

function Question({ asked, all }: { asked: Protocol.WaitingRecognition; all: string[] }) {
  const { request, obstacle, rivals } = asked;
  const name = isolate(asked.member?.name ?? asked.name);
  const isNew = useSignal(true);
  useWork(() => {
    chime(request);
    setTimeout(() => {
      isNew.value = false;
    }, READING_TIME);
  }, []);
  const decline = (requests: string[]) => server.ask("decline_recognition", { requests });
  async function confirm() {
    await server.ask("recognise", { request });
    toast(t("shell.recognition.done", { name }));
  }
  return (
    <aside class="recognition" aria-label={t("shell.recognition")}>
      <div class="grow">
        <b role="alert">{t("shell.recognition.claim", { name })}</b>
        {obstacle ? (
          <p class="warning">{t("ui.sentence", { text: sentence(obstacle) })}</p>
        ) : (
          <p>{rich("shell.recognition.check", { name, number: digits(asked.number) })}</p>
        )}
        {rivals > 0 && <p class="warning">{t("shell.recognition.rivals", { name, rivals })}</p>}
        <p>{about(asked)}</p>
      </div>
      <div class="row">
        {!obstacle && (
          <Button look="primary" disabled={isNew.value} onPress={confirm}>
            {t("shell.recognition.confirm", { name })}
          </Button>
        )}
        <Button disabled={isNew.value} onPress={() => decline([request])}>
          {t("shell.recognition.decline")}
        </Button>
        {all.length > 1 && (
          <Button disabled={isNew.value} onPress={() => decline(all)}>
            {t("shell.recognition.declineAll", { count: all.length })}
          </Button>
        )}
      </div>
    </aside>
  );
}

/** The operator is asked one thing at a time, so a flood never covers their board. */
export function RecognitionBanners() {
  const { own, waiting } = recognitions.value;
  if (own) return <Own own={own} />;
  const all = waiting.map(({ request }) => request);
  return waiting.length > 0 ? <Question key={all[0]} asked={waiting[0]} all={all} /> : null;
}
