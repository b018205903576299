// The chat: its lines, the field to send one, and hiding someone's lines for oneself.

import { type Signal, signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { server } from "../net/connection";
import type { Match } from "../net/match";
import { isolate, t } from "../text/messages";
import { Button, Form, IconButton } from "../ui/button";
import { Dialog, showDialog, useCloseDialog } from "../ui/dialog";
import { Input } from "../ui/fields";
import { Name } from "../ui/names";
import { hasChosenName, NameField, saveName } from "../ui/own-name";
import { ReportButton } from "../ui/report";
import { hiddenPlayers, hideChat } from "./hidden-chat";
import "./chat.css";

const LONGEST_LINE = 200;

/** Half-typed lines, by conversation. They outlast the screen that they were begun on. */
const drafts = new Map<string, Signal<string>>();

function draftOf({ state }: Match) {
  const conversation = state.party ?? state.tournament ?? state.match;
  const draft = drafts.get(conversation) ?? signal("");
  drafts.set(conversation, draft);
  return draft;
}

function Lines({ match }: { match: Match }) {
  const { chat } = match.state;
  const unwanted = new Set(hiddenPlayers());
  const shown = chat.filter(({ player }) => !unwanted.has(player));
  const hidden = new Map(chat.filter((x) => unwanted.has(x.player)).map((x) => [x.player, x.name]));
  return (
    <>
      <div
        class={shown.length ? "chat" : "chat unseen"}
        role="log"
        tabIndex={shown.length ? 0 : undefined}
        aria-label={t("race.chat")}
      >
        <div>
          {shown.map((line) => (
            <p key={`${line.at} ${line.player} ${line.text}`}>
              {line.player !== server.player && (
                <IconButton icon="eye" onPress={() => hideChat(line.player, true)}>
                  {t("race.chat.hide", { name: isolate(line.name) })}
                </IconButton>
              )}
              {match.may("report") && <ReportButton who={line} match={match.code} />}
              <Name who={line} />
              <bdi>{line.text}</bdi>
            </p>
          ))}
        </div>
      </div>
      {hidden.size > 0 && (
        <div class="row muted">
          {t("race.chat.hidden")}
          {[...hidden].map(([player, name]) => (
            <Button key={player} look="quiet" onPress={() => hideChat(player, false)}>
              {t("race.chat.show", { name: isolate(name) })}
            </Button>
          ))}
        </div>
      )}
    </>
  );
}

/** Someone who came straight to the results or to watch still has a name that we made up. */
function NameFirst({ send }: { send: () => Promise<void> }) {
  const close = useCloseDialog();
  async function sendNamed() {
    await saveName();
    close();
    await send();
  }
  return (
    <Dialog title={t("race.chat.whoIsIt")}>
      <Form onSubmit={sendNamed}>
        <NameField />
        <Button look="primary">{t("race.chat.send")}</Button>
      </Form>
    </Dialog>
  );
}

function Composer({ match }: { match: Match }) {
  const draft = draftOf(match);
  const isAllowed = match.may("chat");
  // A mute must not take the field from under someone's fingers.
  const wasOffered = useRef(false);
  wasOffered.current ||= isAllowed;

  async function send() {
    const text = draft.value;
    draft.value = "";
    await match.ask("chat", { text }).catch((error) => {
      draft.value ||= text;
      throw error;
    });
  }
  function submit() {
    if (!draft.value.trim()) return;
    return hasChosenName() ? send() : showDialog(<NameFirst send={send} />);
  }
  return (
    <>
      {wasOffered.current && (
        <Form look="row joined" onSubmit={submit}>
          <Input
            text={draft}
            aria-label={t("race.chat.message")}
            placeholder={t("race.chat.placeholder")}
            maxLength={LONGEST_LINE}
            autocomplete="off"
          />
          <Button disabled={!isAllowed}>{t("race.chat.send")}</Button>
        </Form>
      )}
      {!isAllowed && <p class="muted">{t("race.chat.closed")}</p>}
    </>
  );
}

export const Chat = ({ match }: { match: Match }) => (
  <div class="conversation">
    <Lines match={match} />
    <Composer match={match} />
  </div>
);
