// Who is at a race: its players, those it waits for, and those who watch. In a lobby with teams
// they are listed by team.

import type { ComponentChildren } from "preact";
import type { Match } from "../net/match";
import { shownName } from "../text/bots";
import { isolate, t } from "../text/messages";
import { Button, IconButton } from "../ui/button";
import { teamHue } from "../ui/colours";
import { type Choice, Select } from "../ui/fields";
import { Name, TeamTag, teamName } from "../ui/names";
import { ReportButton } from "../ui/report";
import { SeatTerms } from "./goals";
import { nameOf, Role } from "./roles";
import { teamsOf } from "./teams";
import "./lobby.css";

type Status = NonNullable<Protocol.Player["ended"]> | "racing" | "away" | "ready" | "notReady";

/** Someone on the list. Only a player has a `row`. */
interface Entry {
  who: Who;
  status: Status | "awaited" | "watching";
  row?: Protocol.Player;
}

export function statusOf(row: Protocol.Player, phase: MatchState["phase"]): Status {
  if (row.kind === "person" && !row.connected && row.status === "racing") return "away";
  if (phase !== "lobby") return row.ended ?? row.status;
  return row.ready ? "ready" : "notReady";
}

function entriesOf(match: Match): Entry[] {
  const { players, total, phase, awaited } = match.state;
  const inLobby = phase === "lobby";
  // Not by place, or the rows would move with every card.
  const rows = inLobby ? players : [...players].sort((a, b) => a.name.localeCompare(b.name));
  const entries = new Map<string, Entry>(
    rows.map((row) => [row.player, { who: row, status: statusOf(row, phase), row }]),
  );
  for (const { player, team } of inLobby ? awaited : []) {
    const name = nameOf(match, player);
    if (name !== undefined && !entries.has(player))
      entries.set(player, { who: { player, name, team }, status: "awaited" });
  }
  // With only a part of the rows, there is no telling who has no seat.
  for (const who of total > rows.length ? [] : (match.party?.members ?? []))
    if (who.connected && !entries.has(who.player))
      entries.set(who.player, { who, status: "watching" });
  return [...entries.values()];
}

const teamNumbers = ({ settings, phase }: MatchState) =>
  Array.from({ length: (phase === "lobby" && settings.teams) || 0 }, (_, index) => index + 1);

/** What a host can set for one player before the start. It takes a line of its own if need be. */
function SeatTools({ match, row }: { match: Match; row: Protocol.Player }) {
  const { player, team, level, kind } = row;
  const name = isolate(shownName(row));
  const isScripted = level !== null || kind === "ghost";
  return (
    <div class="row seat-tools">
      {!!team && match.mayFor(player, "team") && (
        <Select
          aria-label={t("race.team.of", { name })}
          choices={teamNumbers(match.state).map((x): Choice<number> => [x, teamName(x)])}
          value={team}
          onChoose={(chosen) => match.ask("team", { team: chosen, player })}
        />
      )}
      {isScripted && match.mayFor(player, "kick") && (
        <IconButton icon="close" onPress={() => match.ask("kick", { player })}>
          {t("race.person.remove.of", { name })}
        </IconButton>
      )}
    </div>
  );
}

interface ListProps {
  match: Match;
  entries: Entry[];
  /** How many more there are than the server has named. */
  unnamed?: number;
}

const List = ({ match, entries, unnamed = 0 }: ListProps) => (
  <ul class="lines">
    {entries.map(({ who, status, row }) => (
      <li key={who.player}>
        <div class="row joined who">
          <Name who={who} />
          <Role state={match.state} player={who.player} />
        </div>
        {match.may("report") && <ReportButton who={who} match={match.code} />}
        {row && <SeatTerms state={match.state} row={row} />}
        {row && match.state.phase === "lobby" && <SeatTools match={match} row={row} />}
        <span class={status === "ready" ? "chip good status" : "chip status"}>
          {t(`race.status.${status}`)}
        </span>
      </li>
    ))}
    {unnamed > 0 && <li class="muted">{t("race.others", { count: unnamed })}</li>}
  </ul>
);

function Team({ match, team, entries }: ListProps & { team: number }) {
  const isOwn = match.you?.team === team;
  const members = entries.filter(({ who }) => who.team === team);
  const size = teamsOf(match.state).find((row) => row.team === team)?.size ?? 0;
  return (
    <fieldset class={`team-card ${teamHue(team)}`} aria-label={teamName(team)}>
      <div class="row spread joined">
        <TeamTag team={team} own={isOwn} />
        {match.may("team") && (
          <Button
            look={isOwn ? "chip own-team" : "chip"}
            disabled={isOwn}
            aria-label={t("race.team.join.of", { team: teamName(team) })}
            onPress={() => match.ask("team", { team })}
          >
            {t("race.team.join")}
          </Button>
        )}
      </div>
      <List match={match} entries={members} unnamed={size - members.length} />
      {!members.length && !size && <p class="muted">{t("race.team.empty")}</p>}
    </fieldset>
  );
}

const Scroller = ({ children }: { children: ComponentChildren }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also by keys
  <section class="roster" tabIndex={0} aria-label={t("race.players")}>
    {children}
  </section>
);

export function Roster({ match }: { match: Match }) {
  const { total, players } = match.state;
  const [entries, teams] = [entriesOf(match), teamNumbers(match.state)];
  const teamless = entries.filter(({ who }) => !teams.includes(who.team ?? 0));
  return (
    <Scroller>
      {teams.map((team) => (
        <Team key={team} match={match} team={team} entries={entries} />
      ))}
      <List match={match} entries={teamless} unnamed={teams.length ? 0 : total - players.length} />
      {!entries.length && <p class="muted">{t("race.players.none")}</p>}
    </Scroller>
  );
}
