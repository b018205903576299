// Lets a page show the reply to a request, and keeps that reply current.

import { signal, untracked, useSignal } from "@preact/signals";
import { BASE } from "../base/address";
import { effectUntil, inView, type Loading, useWork } from "../base/lifetime";
import { t } from "../text/messages";
import { server } from "./connection";
import { isPassing, offline } from "./refusal";

/** The requests that change nothing. Any other may make their replies stale. */
const READINGS = [
  ...(["archive", "challenge", "daily", "deal", "devices", "hint", "history"] as const),
  ...(["leaderboard", "look", "parties", "party", "profile", "races", "record"] as const),
  ...(["resolve", "result", "results", "review", "series", "splits"] as const),
  ...(["absent_members", "recognitions"] as const),
  ...(["party_daily", "party_news", "tournament", "tournaments"] as const),
] satisfies RequestType[];

/** Goes up when this player has changed something in any tab, or their devices anywhere. */
const changes = signal(0);
const otherTabs = new BroadcastChannel(`${BASE}changes`);
otherTabs.onmessage = () => changes.value++;
server.pushes.listen(null, (push) => push.type === "devices_changed" && changes.value++);
server.answered.listen(null, (type) => {
  if ((READINGS as RequestType[]).includes(type)) return;
  changes.value++;
  otherTabs.postMessage(type);
});

/**
 * The reply to a request; with null for `fields`, nothing. It is asked again after a reconnect, a
 * new name, a change made in any tab, and a return to this tab, and also `every` so many
 * milliseconds. The last value stays through an outage, and while new `fields` are being asked.
 */
export function useReply<T extends (typeof READINGS)[number]>(
  type: T,
  fields: Fields<T> | null,
  { every }: { every?: number } = {},
): Loading<Reply<T>> {
  const loading = useSignal<Loading<Reply<T>>>({});
  useWork(
    (closed) => {
      if (!fields) return;
      let [latest, timer] = [0, 0];

      function fail(error: unknown) {
        const { value } = loading.peek();
        loading.value = value && isPassing(error) ? { value } : { error };
      }

      async function read(fields: Fields<T>) {
        const turn = ++latest;
        const isCurrent = () => turn === latest && !closed.aborted;
        try {
          const value = await server.ask(type, fields);
          if (isCurrent()) loading.value = { value };
        } catch (error) {
          if (isCurrent()) fail(error);
        }
        if (every && isCurrent() && inView.peek()) timer = setTimeout(() => read(fields), every);
      }

      effectUntil(closed, () => {
        const [status, seen] = [server.status, inView.value];
        // Reading these is what makes a change to any of them ask again.
        [server.player, server.name, changes.value];
        clearTimeout(timer);
        untracked(() => {
          if (status === "offline") fail(offline());
          else if (status === "refused") fail(offline(t("net.notLetIn")));
          else if (status === "online" && (seen || !loading.value.value)) read(fields);
        });
      });
      closed.addEventListener("abort", () => clearTimeout(timer));
    },
    [type, JSON.stringify(fields), every],
  );
  return fields ? loading.value : {};
}
