// Lets a page show the reply to a request, and keeps that reply current.

import { signal, untracked, useSignal } from "@preact/signals";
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

/** Goes up when this tab has changed something, or the player's devices have changed anywhere. */
const changes = signal(0);
server.pushes.listen(null, (push) => push.type === "devices_changed" && changes.value++);
server.answered.listen(null, (type) => (READINGS as string[]).includes(type) || changes.value++);

let subscriptions = 0;

export const newSubscription = () => ++subscriptions;

export const isOutdating = (push: Push, subscription: number) =>
  push.type === "outdated" && push.subscription === subscription;

/** Gives a function that asks for a reply, but gives the last one again until that is outdated. */
export function keptReply<T extends (typeof READINGS)[number]>(type: T) {
  const subscription = newSubscription();
  let kept: { fields: string; reply: Promise<Reply<T>> } | null = null;
  const forget = () => (kept = null);
  server.statusChanges.listen(null, forget);
  server.pushes.listen(null, (push) => isOutdating(push, subscription) && forget());
  return (fields: Fields<T>) => {
    if (kept?.fields !== JSON.stringify(fields)) {
      const reply = server.ask(type, { ...fields, subscription });
      reply.catch((error) => isPassing(error) && forget());
      kept = { fields: JSON.stringify(fields), reply };
    }
    return kept.reply;
  };
}

/** `asked` has the fields that `value` answers. */
type Answer<T extends RequestType> = Loading<Reply<T>> & { asked?: Fields<T> };

/**
 * The reply to a request; with null for `fields`, nothing. It is asked again when the server says
 * that it is outdated, and after a reconnect, a new name or a change made in this tab. A hidden tab
 * waits until it is in view. The last value stays through an outage, and while new `fields` are
 * being asked.
 */
export function useReply<T extends (typeof READINGS)[number]>(
  type: T,
  fields: Fields<T> | null,
): Answer<T> {
  const loading = useSignal<Answer<T>>({});
  useWork(
    (closed) => {
      if (!fields) return;
      const [subscription, outdated] = [newSubscription(), signal(0)];
      const unsubscribe = () => server.send("unsubscribe", { subscription }).catch(() => {});
      let latest = 0;

      function fail(error: unknown) {
        const last = loading.peek();
        loading.value = last.value && isPassing(error) ? last : { error };
      }

      async function read(fields: Fields<T>) {
        const turn = ++latest;
        const isCurrent = () => turn === latest && !closed.aborted;
        // After a reconnect, this lets a page show its invite again before it reads by that right.
        await Promise.resolve();
        if (!isCurrent()) return;
        try {
          const value = await server.ask(type, { ...fields, subscription });
          if (isCurrent()) loading.value = { value, asked: fields };
        } catch (error) {
          if (isCurrent()) fail(error);
        }
        // `ask` may have sent it again since the page has gone.
        if (closed.aborted) unsubscribe();
      }

      server.pushes.listen(closed, (push) => isOutdating(push, subscription) && outdated.value++);
      effectUntil(closed, () => {
        const [status, seen] = [server.status, inView.value];
        // Reading these is what makes a change to any of them ask again.
        [server.player, server.name, changes.value, outdated.value];
        untracked(() => {
          if (status === "offline") fail(offline());
          else if (status === "refused") fail(offline(t("net.notLetIn")));
          else if (status === "online" && (seen || !loading.value.value)) read(fields);
        });
      });
      closed.addEventListener("abort", unsubscribe);
    },
    [type, JSON.stringify(fields)],
  );
  return fields ? loading.value : {};
}
