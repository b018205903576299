// The dialog that takes a profile to another device, or brings one here.

import { useSignal } from "@preact/signals";
import { usePolled } from "../base/lifetime";
import { server } from "../net/connection";
import { nameList } from "../text/format";
import { isolate, type Phrase, t } from "../text/messages";
import { Button, Form } from "../ui/button";
import { askFirst, Dialog, showDialog, useCloseDialog } from "../ui/dialog";
import { Input } from "../ui/fields";
import { changePlayer } from "./unlinked";
import "./club.css";

// Browsers and systems claim each other's names too, so the first that fits counts.
const BROWSERS = {
  Edg: "Edge",
  Firefox: "Firefox",
  FxiOS: "Firefox",
  Chrome: "Chrome",
  CriOS: "Chrome",
  Safari: "Safari",
};
const SYSTEMS = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];

/** It is stored, and read by people of other languages, so it is made of product names alone. */
export function deviceLabel() {
  const isClaimed = (name: string) => navigator.userAgent.includes(name);
  const browser = Object.entries(BROWSERS).find(([mark]) => isClaimed(mark))?.[1];
  return [browser, SYSTEMS.find(isClaimed)].filter(Boolean).join(", ");
}

/** What this browser's player has that a link would leave behind, a sentence for each kind. */
async function belongings() {
  const [{ total }, { tournaments }, { parties }] = await Promise.all([
    server.ask("history", { limit: 1 }),
    server.ask("tournaments", {}),
    server.ask("parties", {}),
  ]);
  const titles = tournaments.filter(({ phase }) => phase !== "finished").map(({ title }) => title);
  const count = parties.filter(({ members, title }) => members > 1 || title).length;
  const name = isolate(server.name);
  if (!total && !titles.length && !count) return [];
  return [
    t("club.link.leave.games", { name, total }),
    titles.length > 0 && t("club.link.leave.tournaments", { titles: nameList(titles) }),
    count > 0 && t("club.link.leave.parties", { count }),
    t("club.link.leave.instead", { name }),
  ].filter(Boolean);
}

function CodeOffer() {
  const offer = useSignal<Reply<"link_code"> | null>(null);
  const expiresAt = offer.value?.expires_at ?? 0;
  const isGood = usePolled(1000, () => server.now() < expiresAt, [expiresAt]);
  const code = isGood && offer.value?.code;
  async function getCode() {
    offer.value = await server.ask("link_code", {});
  }
  return (
    <div class="stack">
      <Button onPress={getCode}>{t(code ? "club.link.another" : "club.link.get")}</Button>
      <div class="link-offer" role="status">
        {code && (
          <>
            <p class="link-code code" dir="ltr" translate={false}>
              {`${code.slice(0, 4)}-${code.slice(4)}`}
            </p>
            <p class="muted">{t("club.link.codeRules")}</p>
          </>
        )}
      </div>
    </div>
  );
}

function LinkDialog({ code }: { code: string }) {
  const typed = useSignal(code);
  const close = useCloseDialog();
  async function link() {
    await changePlayer(() => server.link(typed.value, deviceLabel()));
    close();
  }
  async function linkWithCare() {
    const left = await belongings();
    if (!left.length) return link();
    askFirst({
      title: t("club.link.leave", { name: isolate(server.name) }),
      text: left.join(" ") as Phrase,
      agree: t("club.link.leave.agree"),
      action: link,
    });
  }
  return (
    <Dialog title={t("club.link")}>
      <h3>{t("club.link.take")}</h3>
      <p class="muted">{t("club.link.take.text")}</p>
      <CodeOffer />
      <h3>{t("club.link.bring")}</h3>
      <p class="muted">{t("club.link.bring.text")}</p>
      <Form look="row joined" onSubmit={linkWithCare}>
        <Input
          text={typed}
          aria-label={t("club.link.field")}
          placeholder={t("club.link.placeholder")}
          required
          maxLength={64}
          autocomplete="off"
          autocapitalize="characters"
          spellcheck={false}
        />
        <Button>{t("club.link.submit")}</Button>
      </Form>
    </Dialog>
  );
}

/** `code` is one that was typed elsewhere, to be confirmed here. */
export const linkDevices = (code = "") => showDialog(<LinkDialog code={code} />);
