// A card of the overlay as it is drawn: the title, the clock, the teams and the places.

import { useOwned, usePolled } from "../base/lifetime";
import { server } from "../net/connection";
import { RacerMarks } from "../race/form";
import { ReactionFeed } from "../race/reactions";
import { number } from "../text/format";
import { type Phrase, t } from "../text/messages";
import { hue } from "../ui/colours";
import { Name, teamName } from "../ui/names";
import { Bar } from "../ui/panels";
import type { Card, Entry } from "./cards";
import { pageOf } from "./director";

const LEADERS_KEPT = 3;
const FEWEST_LINES = 4;
const MOST_REACTIONS = 5;
const PAGE_LASTS = 6000;

/** Counts up from 0, once for each `lasts` milliseconds since `subject` changed. */
export function useTurn(lasts: number, subject: unknown) {
  const since = useOwned(() => server.now(), [subject]);
  return usePolled(250, () => Math.max(0, Math.floor((server.now() - since) / lasts)), [since]);
}

function Line({ entry, isAfterGap }: { entry: Entry; isAfterGap: boolean }) {
  const { who, place, figure, penalty, share, marks } = entry;
  return (
    <li class={`${hue(who.player)} ${isAfterGap ? "after-gap" : ""}`}>
      {!!place && <b class="rank">{number(place)}</b>}
      <Name who={who} />
      <b class="amount">
        {marks && <RacerMarks {...marks} />}
        {figure}
        {penalty && <small>{penalty}</small>}
      </b>
      {share !== undefined && <Bar share={share} />}
    </li>
  );
}

/** In a list that does not fit, the leaders stay, and the rest take turns under them. */
function Places({ card, room }: { card: Card; room: number }) {
  const { entries, total = entries.length } = card;
  const turn = useTurn(PAGE_LASTS, card.heading);
  const kept = entries.length > room ? LEADERS_KEPT : 0;
  const { start, end } = pageOf(entries.length - kept, turn, room - kept);
  const shown = [...entries.slice(0, kept), ...entries.slice(kept + start, kept + end)];
  return (
    <div class="places">
      <ol aria-label={t("viewer.places")}>
        {shown.map((entry, index) => (
          <Line key={entry.who.player} entry={entry} isAfterGap={start > 0 && index === kept} />
        ))}
      </ol>
      {shown.length < total && <p class="more">{t("overlay.inAll", { count: total })}</p>}
    </div>
  );
}

interface PanelProps {
  card: Card;
  title?: Phrase;
  /** How many lines it has for teams and players. */
  lines: number;
}

export function CardPanel({ card, title, lines }: PanelProps) {
  const { heading, time, teams = [] } = card;
  return (
    <section class="scores">
      <header>
        {title && <h1>{title}</h1>}
        <h2>{heading}</h2>
        {time && <b role="timer">{time}</b>}
      </header>
      {teams.length > 0 && (
        <ol class="sides" aria-label={t("overlay.teams")}>
          {teams.map(({ team, place, figure }) => (
            <li key={team}>
              {place ? t("overlay.placed", { place, team: teamName(team) }) : teamName(team)}
              <b>{figure}</b>
            </li>
          ))}
        </ol>
      )}
      <Places card={card} room={Math.max(FEWEST_LINES, lines - teams.length)} />
      {card.time && (
        <ReactionFeed except={card.entries.map(({ who }) => who)} most={MOST_REACTIONS} nameless />
      )}
    </section>
  );
}
