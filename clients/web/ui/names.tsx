// How a player is shown, wherever that is.

import { computed, signal } from "@preact/signals";
import { useOwned, useWork } from "../base/lifetime";
import { prepareFor, showsSomething, skeleton } from "../base/look-alikes";
import { server } from "../net/connection";
import { shownName } from "../text/bots";
import { t } from "../text/messages";
import { hue, teamHue } from "./colours";

/** What tells two players of one name apart. */
export const idMark = (player: string) => `#${player.slice(0, 4)}`;

/** The server's bots and ghosts have a new id in each race, which says nothing of who they are. */
export const hasOwnId = ({ player }: Who) => !/^(bot|ghost)-/.test(player);

const likeness = ({ kind, name }: Who) => `${kind ?? "person"} ${skeleton(name)}`;

/** The names that are in the page now. */
const shown = new Set<Who>();
const revision = signal(0);

const bearers = computed(() => {
  revision.value;
  const players = new Map<string, Set<string>>();
  for (const who of shown) {
    const key = likeness(who);
    players.set(key, (players.get(key) ?? new Set<string>()).add(who.player));
  }
  return players;
});

let recountDue = false;

/** Once for a whole list of names, and not once for each. */
function recountSoon() {
  if (recountDue) return;
  recountDue = true;
  queueMicrotask(() => {
    recountDue = false;
    revision.value++;
    // Offline, names are still compared, by what is known without the table.
    prepareFor([...shown].map(({ name }) => name)).catch(() => {});
  });
}

/** Whether a name looks like another player's that is in the page, or like nothing. */
function useNeedsMark({ player, name, kind }: Who) {
  const who = useOwned(() => ({ player, name, kind }), [player, name, kind]);
  useWork(
    (closed) => {
      if (!hasOwnId(who)) return;
      shown.add(who);
      recountSoon();
      closed.addEventListener("abort", () => shown.delete(who) && recountSoon());
    },
    [who],
  );
  const count = bearers.value.get(likeness(who))?.size ?? 0;
  return hasOwnId(who) && (count > 1 || !showsSomething(name));
}

const teamLetter = (team: number) => String.fromCharCode(64 + team);

export const teamName = (team: number) => t("ui.team", { team: `${team}` });

/** A team is always told by its letter, and by a colour besides. */
const TeamBadge = ({ team }: { team: number }) => (
  <span
    class={`team-badge ${teamHue(team)}`}
    role="img"
    aria-label={teamName(team)}
    translate={false}
  >
    {teamLetter(team)}
  </span>
);

export const TeamTag = ({ team, own }: { team: number; own?: boolean }) => (
  <span class={`name-tag team-tag ${teamHue(team)}`}>
    <span>{teamName(team)}</span>
    {own && <small class="own">{t("ui.yours")}</small>}
  </span>
);

/** A name with its colour and tags, or `inText` the name alone, for a value of `rich`. */
export function Name({ who, inText }: { who: Who; inText?: boolean }) {
  const { player, kind, team } = who;
  const needsMark = useNeedsMark(who);
  const look = inText ? "in-text" : team ? "plain" : "";
  return (
    <span class={`name-tag ${hue(player)} ${look}`}>
      <bdi>{shownName(who)}</bdi>
      {needsMark && (
        <span class="mark" dir="ltr" translate={false}>
          {idMark(player)}
        </span>
      )}
      {!inText && !!team && <TeamBadge team={team} />}
      {!inText && player === server.player && <small class="own">{t("ui.you")}</small>}
      {!inText && kind && kind !== "person" && <small>{t(`ui.kind.${kind}`)}</small>}
    </span>
  );
}
