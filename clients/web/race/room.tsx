// Where the chat is: in a panel before and after a race, and behind a button during it.

import { signal, useSignal } from "@preact/signals";
import { useWork } from "../base/lifetime";
import { PlayedBefore } from "../club/recognition";
import { server } from "../net/connection";
import type { Match } from "../net/match";
import { isolate, t } from "../text/messages";
import { Button } from "../ui/button";
import { Dialog, showDialog } from "../ui/dialog";
import { Panel } from "../ui/panels";
import { Chat } from "./chat";
import { hiddenPlayers } from "./hidden-chat";
import { Reactions } from "./reactions";
import { hasCompany } from "./roles";
import { Roster } from "./roster";

/** The dialog stays open through the finish, and the results then need no second chat. */
const isRoomOpen = signal(false);

function Room({ match }: { match: Match }) {
  useWork((closed) => {
    isRoomOpen.value = true;
    closed.addEventListener("abort", () => {
      isRoomOpen.value = false;
    });
  }, []);
  return (
    <Dialog title={t("race.named", { code: isolate(match.code) })}>
      <Chat match={match} />
      <Reactions match={match} most={2} />
      <Roster match={match} />
      <PlayedBefore {...match.state} />
      <p class="muted">{t("race.spectators", { count: match.state.spectators })}</p>
    </Dialog>
  );
}

/** Opens the chat and the list of players over a running race. */
export function RoomButton({ match }: { match: Match }) {
  const hasUnread = useSignal(false);
  useWork(
    (closed) =>
      match.events.listen(closed, (event) => {
        if (event.type !== "chat" || isRoomOpen.value) return;
        hasUnread.value ||= ![server.player, ...hiddenPlayers()].includes(event.player);
      }),
    [match],
  );
  function show() {
    hasUnread.value = false;
    showDialog(<Room match={match} />);
  }
  if (!hasCompany(match.state)) return null;
  return (
    <Button look={hasUnread.value ? "unread" : ""} icon="chat" onPress={show}>
      {t("race.chat")}
    </Button>
  );
}

export function ChatPanel({ match }: { match: Match }) {
  const { state } = match;
  // Someone who only looks back at a race has nothing to read or to say.
  const isOutsider = !state.chat.length && !match.may("chat") && !match.seated && !match.party;
  if (!hasCompany(state) || isOutsider || isRoomOpen.value) return null;
  return (
    <Panel title={t("race.chat")} look="chat-panel">
      <Chat match={match} />
    </Panel>
  );
}
