// Keeps the page true to who the player is, and says so when the server or the browser won't have it.

import { effect, signal, untracked, useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { isSaved, randomKey, remember } from "../base/storage";
import { server } from "../net/connection";
import { readCookie, saveCookie } from "../net/identity-cookie";
import { askedIn, wasRecognised } from "../net/recognition";
import type { Refusal } from "../net/refusal";
import { isolate, t } from "../text/messages";
import { explain } from "../text/sentences";
import { Button, Form } from "../ui/button";
import { askFirst } from "../ui/dialog";
import { Field, Input } from "../ui/fields";
import { hasChosenName } from "../ui/own-name";
import { go, revisit, visit } from "../ui/router";
import { toast } from "../ui/toast";
import "./identity.css";

const willBeForgotten = signal(false);

function startAfresh(former: string) {
  const { page } = visit.value;
  // A match's page would take a seat for the new player, which only a recognised one has asked for.
  if (page === "m" || page === "party") go(askedIn(former) ?? "", { replace: true });
  else if (page === "p") go("profile", { replace: true });
  else revisit();
  toast(t("shell.playsAs", { name: isolate(server.name) }));
}

export function followIdentity() {
  let known = "";
  effect(() => {
    const { player } = server;
    untracked(() => {
      if (wasRecognised() && !hasChosenName()) remember("named", true);
      if (known && player !== known) startAfresh(known);
    });
    known = player;
  });

  let checked = false;
  async function keepInCookie() {
    const isFirst = !checked;
    checked = true;
    await saveCookie();
    if (isFirst && !isSaved("token")) willBeForgotten.value = !(await readCookie());
  }
  effect(() => {
    [server.name, hasChosenName()];
    if (server.player) untracked(keepInCookie);
  });
}

function RefusalPanel({ refusal }: { refusal: Refusal }) {
  const name = useSignal(server.name);
  const panel = useRef<HTMLElement>(null);
  useWork(() => panel.current?.querySelector("input")?.focus(), []);
  // Any text is well formed as a name, so only the token can make `hello` malformed.
  const hasBadToken = refusal.frame.key === "malformed";
  const tryAgain = (token?: string) =>
    server.tryAgain(name.value, token).catch((error) => {
      // A new refusal shows here by itself.
      if (!server.refusal) throw error;
    });
  const startOver = () =>
    askFirst({
      title: t("shell.startOver.title"),
      text: t("shell.startOver.text"),
      agree: t("shell.startOver.agree"),
      action: () => tryAgain(randomKey()),
    });
  return (
    <aside ref={panel} class="panel refused" aria-label={t("shell.refused.label")}>
      <div class="grow">
        <h2>{t("net.notLetIn")}</h2>
        <p role="alert">{t("ui.sentence", { text: explain(refusal) })}</p>
      </div>
      <Form look="row" onSubmit={() => tryAgain()}>
        <Field label={t("shell.refused.name")}>
          <Input text={name} required />
        </Field>
        <Button look="primary">{t("shell.refused.connect")}</Button>
        {hasBadToken && <Button onPress={startOver}>{t("shell.startOver")}</Button>}
      </Form>
    </aside>
  );
}

/** Shows below any page until the server accepts `hello`. A game alone goes on above it. */
export function Refused() {
  // The panel stays, with what was typed in it, while the next try is on its way.
  const last = useRef<Refusal | null>(null);
  last.current = server.refusal ?? (server.status === "refused" ? last.current : null);
  return last.current && <RefusalPanel refusal={last.current} />;
}

export function Forgetful() {
  if (!willBeForgotten.value) return null;
  function dismiss() {
    willBeForgotten.value = false;
  }
  return (
    <aside class="panel refused" aria-label={t("shell.forgetful.label")}>
      <div class="grow">
        <h2>{t("shell.forgetful.title")}</h2>
        <p role="alert">{t("shell.forgetful.text")}</p>
      </div>
      <Button look="primary" onPress={dismiss}>
        {t("shell.forgetful.dismiss")}
      </Button>
    </aside>
  );
}
