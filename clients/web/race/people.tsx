// Everyone whom a host can act on, spectators too, each with what the server lets this host do.

import { server } from "../net/connection";
import type { Match } from "../net/match";
import { isolate, type Phrase, t } from "../text/messages";
import { Button } from "../ui/button";
import { askFirst } from "../ui/dialog";
import { Name } from "../ui/names";
import { Role } from "./roles";

interface Person extends Who {
  where: "playing" | "done" | "here" | "away" | "guest" | "removed";
  muted: boolean;
}

/** A guest who stands in has no list of the party, and knows only of those who race or chat. */
function everyone({ state, party }: Match) {
  const people = new Map<string, Person>();
  function add({ player, name, kind, muted }: Who & { muted?: boolean }, where: Person["where"]) {
    const known = people.get(player) ?? { player, name, kind, where, muted: false };
    people.set(player, { ...known, muted: muted ?? known.muted });
  }
  for (const row of party?.removed ?? []) add(row, "removed");
  for (const row of state.phase === "finished" ? [] : state.players) {
    const doing = state.phase === "racing" && row.status !== "racing" ? "done" : "playing";
    if (row.ended !== "removed") add(row, row.connected || row.kind !== "person" ? doing : "away");
  }
  for (const row of party?.members ?? []) add(row, row.connected ? "here" : "away");
  for (const row of [...(party?.guests ?? []), ...state.chat]) add(row, "guest");
  // By name alone, so that nothing that happens to a row moves it from under the host's finger.
  return [...people.values()].sort((a, b) => a.name.localeCompare(b.name));
}

interface Tool {
  request: "allow_hints" | "mute" | "delete_lines" | "kick" | "readmit" | "cohost" | "hand_over";
  text: Phrase;
  /** It names the person, for a screen reader. */
  label: Phrase;
  act: () => unknown;
  /** What to ask first, if the act can't simply be taken back. */
  question?: { title: Phrase; text: Phrase } | false;
}

function toolsFor(match: Match, person: Person): Tool[] {
  const { player, muted, kind = "person" } = person;
  const { owner, cohosts } = match.state;
  const name = isolate(person.name);
  const party = match.state.party ?? match.state.tournament ?? "";
  const isCohost = cohosts.includes(player);
  const isMember = kind === "person" || !!match.party?.members.some((x) => x.player === player);
  type Worded = "mute" | "unmute" | "delete" | "remove" | "readmit" | "cohost" | "dismiss";
  const worded = (act: Worded | "handOver" | "allowHints" | "stopHints") => ({
    text: t(`race.person.${act}`),
    label: t(`race.person.${act}.of`, { name }),
  });
  const question = (act: "delete" | "remove" | "handOver") => ({
    title: t(`race.person.${act}.title`),
    text: t(`race.person.${act}.text`, { name }),
  });
  const hasHints = !!match.state.players.find((row) => row.player === player)?.hints;
  return [
    {
      request: "allow_hints",
      ...worded(hasHints ? "stopHints" : "allowHints"),
      act: () => match.ask("allow_hints", { player, allowed: !hasHints }),
    },
    {
      request: "mute",
      ...worded(muted ? "unmute" : "mute"),
      act: () => match.ask("mute", { player, muted: !muted }),
    },
    {
      request: "delete_lines",
      ...worded("delete"),
      act: () => match.ask("delete_lines", { player }),
      question: question("delete"),
    },
    {
      request: "kick",
      ...worded("remove"),
      act: () => match.ask("kick", { player }),
      question: isMember && question("remove"),
    },
    {
      request: "readmit",
      ...worded("readmit"),
      act: () => server.ask("readmit", { party, player }),
    },
    {
      request: "cohost",
      ...worded(isCohost ? "dismiss" : "cohost"),
      act: () => server.ask("cohost", { party, player, cohost: !isCohost }),
    },
    {
      request: "hand_over",
      ...worded("handOver"),
      act: () => match.ask("hand_over", { player }),
      // A stand-in only passes standing in on.
      question: owner === server.player && question("handOver"),
    },
  ];
}

const press = ({ question, text, act }: Tool) =>
  question ? askFirst({ ...question, agree: text, action: act }) : act();

export const People = ({ match }: { match: Match }) => (
  <ul class="lines people" aria-label={t("race.people")}>
    {everyone(match).map((person) => (
      <li key={person.player}>
        <Name who={person} />
        <Role state={match.state} player={person.player} />
        <span class="muted grow">
          {person.muted
            ? t("race.person.muted", { where: t(`race.where.${person.where}`) })
            : t(`race.where.${person.where}`)}
        </span>
        <div class="row">
          {toolsFor(match, person)
            .filter(({ request }) => match.mayFor(person.player, request))
            .map((tool) => (
              <Button
                key={tool.request}
                look="chip"
                aria-label={tool.label}
                onPress={() => press(tool)}
              >
                {tool.text}
              </Button>
            ))}
        </div>
      </li>
    ))}
  </ul>
);
