// A party as this page knows it, kept current through pushes and reconnects.

import { computed, untracked, useSignal } from "@preact/signals";
import { effectUntil, type Loading, useWork } from "../base/lifetime";
import { recall } from "../base/storage";
import { t } from "../text/messages";
import { server } from "./connection";
import { isPassing } from "./refusal";
import { isOutdating, newSubscription } from "./replies";

type PartyState = Protocol.PartyState;

// The next page mostly follows the same party, and the others should not see the player go between.
const STAY = 1000;

/** How many pages follow each party, or did a moment ago. */
const followers = new Map<string, number>();

const isNamed = computed(() => recall("named", false));

/**
 * Be at a party until `closed` aborts. `changed` gets each state, and null once the player is
 * removed. After a failed read, the next reconnect asks again.
 *
 * Following makes a member, whom posted deals then wait for. So a visitor who has only opened the
 * link, and still has a name that we made up, reads the party until they choose a name or come in.
 */
export function followParty(
  party: string,
  closed: AbortSignal,
  changed: (state: PartyState | null) => void,
  failed: (error: unknown) => void = () => {},
) {
  if (closed.aborted) return;
  // The code may have been typed in small letters. Pushes have it as the reply does.
  let code = party;
  const count = (change: number) =>
    followers.set(party, (followers.get(party) ?? 0) + change).get(party);
  const subscription = newSubscription();
  let isSubscribed = false;
  function unsubscribe() {
    if (isSubscribed) server.send("unsubscribe", { subscription }).catch(() => {});
    isSubscribed = false;
  }
  function follow() {
    unsubscribe();
    server.ask("party", { party, follow: true }).then((state) => {
      code = state.party;
      if (closed.aborted) stopUnlessFollowed();
      else changed(state);
    }, failed);
  }
  function read() {
    if (isNamed.peek()) return follow();
    server.ask("party", { party, subscription }).then((state) => {
      isSubscribed = true;
      if (closed.aborted || isNamed.peek()) unsubscribe();
      else if (state.members.some(({ player }) => player === server.player)) follow();
      else changed(state);
    }, failed);
  }
  function stopUnlessFollowed() {
    if (!followers.get(party) && !followers.get(code))
      server.send("party", { party, follow: false }).catch(() => {});
  }
  count(1);
  effectUntil(closed, () => {
    isNamed.value;
    untracked(read);
  });
  server.statusChanges.listen(closed, (status) => status === "online" && read());
  server.pushes.listen(closed, (push) => {
    if (push.type === "party_changed" && push.party === code) changed(push.state);
    if (isOutdating(push, subscription)) read();
  });
  closed.addEventListener("abort", unsubscribe);
  closed.addEventListener("abort", () => setTimeout(() => count(-1) || stopUnlessFollowed(), STAY));
}

/** A party, at which the player is for as long as the component is shown. */
export function useParty(code: string): Loading<PartyState> {
  const loading = useSignal<Loading<PartyState>>({});
  function changed(value: PartyState | null) {
    loading.value = value ? { value } : { error: t("net.removed") };
  }
  function failed(error: unknown) {
    if (!(loading.value.value && isPassing(error))) loading.value = { error };
  }
  useWork((closed) => followParty(code, closed, changed, failed), [code]);
  return loading.value;
}

/** Whether a series has had its last round. */
export const seriesIsOver = ({ rounds, counted, over }: PartyState) =>
  over && counted >= (rounds ?? Infinity);
