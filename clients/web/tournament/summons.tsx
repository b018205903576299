// Gets a player to their heats: a banner on any page, a call from a hidden tab, and from some
// pages the way there. Nobody is ever taken from a board that they are playing on.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { inView, usePolled, useWork } from "../base/lifetime";
import { recall, remember } from "../base/storage";
import { server } from "../net/connection";
import { useReply } from "../net/replies";
import { type Directions, directions, followTournament } from "../net/tournaments";
import { callInTitle } from "../race/cues";
import { rich, t } from "../text/messages";
import { LinkButton } from "../ui/button";
import { go, layer, visit } from "../ui/router";
import { chime } from "../ui/sound";
import { TimeLeft } from "./heading";
import "./tournament.css";

// Milliseconds before a heat stops waiting, at which a player who has not gone is taken.
const LAST_CALL = 4000;
const HEATS_REMEMBERED = 10;

/** When a page may be left for a heat. One that says nothing is never left. */
type Escort = "atOnce" | "lastCall" | "never";

const escort = signal<{ when: Escort; visit: number } | null>(null);

export function useEscort(when: Escort) {
  useWork(
    (closed) => {
      const own = { when, visit: visit.value.id };
      escort.value = own;
      closed.addEventListener("abort", () => {
        if (escort.peek() === own) escort.value = null;
      });
    },
    [when],
  );
}

/** A layer, such as the lesson, is a board in play. */
const escortNow = (): Escort =>
  escort.value?.visit === visit.value.id && !layer.value ? escort.value.when : "never";

/** Whether the player is in a dialog, or in the middle of a line. */
export function isBusy() {
  const field = document.activeElement;
  const isTyping = field instanceof HTMLInputElement && !field.readOnly && !!field.value;
  return isTyping || !!document.querySelector("dialog[open]");
}

/** All tabs share these, so neither Back, a reload nor a second tab is sent there again. */
const visitedHeats = () => recall<string[]>("heats", []);

/** `elsewhere` is another tab or device, or a race that this tab has walked away from. */
function presence(state?: Reply<"look">) {
  const you = state?.players.find(({ player }) => player === server.player);
  if (state?.phase === "finished" || (you && you.status !== "racing")) return "done";
  return state?.seated && you?.connected !== false ? "elsewhere" : "absent";
}

/** After a restart, a round that nobody has come to waits past its break. */
function Wait({ until, hasStart }: { until: number; hasStart: boolean }) {
  const isWaiting = usePolled(250, () => until > server.now(), [until]);
  if (!isWaiting) return hasStart ? <span>{t("tournament.call.underWay")}</span> : null;
  return <span>{rich("tournament.call.waits", { time: <TimeLeft until={until} /> })}</span>;
}

function Call({ heat, match }: { heat: Directions; match: string }) {
  const { value: state, error } = useReply("look", { match });
  const found = presence(state);
  const isDue = !!(state || error) && found !== "done";
  const isNew = isDue && found === "absent" && !visitedHeats().includes(match);
  // A round whose players have all come waits no longer.
  const startsBy = state?.starts_at ?? heat.starts_by ?? 0;
  const [when, isSeen] = [escortNow(), inView.value];

  // The page may have changed since this was drawn, as when another heat has just taken the player.
  function take() {
    if (escortNow() !== "never") go(`m/${match}`, { replace: visit.value.page === "m" });
  }

  useWork(
    (closed) => {
      if (!isNew) return;
      // A round starts once all are in, so a hidden tab leaves its player the time to come back.
      if (when === "atOnce" && isSeen && !isBusy()) return take();
      if (!isSeen || when === "never") chime(match);
      if (!isSeen) callInTitle(closed);
    },
    [isNew, when, isSeen],
  );

  useWork(
    (closed) => {
      const left = startsBy - server.now();
      // Whoever has been to a heat and left it after its start is not brought back.
      if (!isDue || when === "never" || (!isNew && left < 0)) return;
      const timer = setTimeout(async () => {
        const latest = await server.ask("look", { match }).catch(() => undefined);
        if (presence(latest) === "absent" && !closed.aborted) take();
      }, left - LAST_CALL);
      closed.addEventListener("abort", () => clearTimeout(timer));
    },
    [isDue, isNew, when, startsBy],
  );

  if (!isDue) return null;
  return (
    <aside class="summons" aria-label={t("tournament.call.label")}>
      <div class="grow">
        <b role="alert">{t("tournament.call")}</b>
        <p>
          <bdi>{heat.title}</bdi>
          <Wait until={startsBy} hasStart={!!state?.starts_at} />
        </p>
      </div>
      <LinkButton href={`m/${match}`} look="primary">
        {t("tournament.call.go")}
      </LinkButton>
    </aside>
  );
}

/** Follows the player's tournaments, whichever tab or device entered them. */
function useOwnTournaments() {
  const { value } = useReply("tournaments", {});
  useWork(() => {
    for (const { tournament, phase } of value?.tournaments ?? [])
      if (phase !== "finished" && !directions.value[tournament])
        followTournament(tournament).catch(() => {});
  }, [value]);
}

/** The banners, and any others. The page is told their height, so that they cover nothing. */
export function Summons({ children }: { children?: ComponentChildren }) {
  useOwnTournaments();
  const { page, param } = visit.value;
  const due = Object.values(directions.value).filter(({ match }) => match);
  const here = due.find(({ match }) => page === "m" && match === param.toUpperCase())?.match;
  useWork(() => {
    if (here && !visitedHeats().includes(here))
      remember("heats", [here, ...visitedHeats()].slice(0, HEATS_REMEMBERED));
  }, [here]);

  const frame = useRef<HTMLDivElement>(null);
  useWork(() => {
    const { style } = document.documentElement;
    // Not within the observer's own turn: the board's observer would miss the change.
    const makeRoom = () => style.setProperty("--summons", `${frame.current?.offsetHeight ?? 0}px`);
    new ResizeObserver(() => requestAnimationFrame(makeRoom)).observe(frame.current as Element);
  }, []);

  return (
    <div ref={frame} class="all-summons">
      {children}
      {due.map(
        (heat) =>
          heat.match !== here && <Call key={heat.match} heat={heat} match={heat.match as string} />,
      )}
    </div>
  );
}
