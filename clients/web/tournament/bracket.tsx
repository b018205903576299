// The bracket: a column for each round, and a card for each heat.

import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { server } from "../net/connection";
import type { Tournament } from "../net/tournaments";
import { number } from "../text/format";
import { t } from "../text/messages";
import { sentence } from "../text/sentences";
import { LinkButton } from "../ui/button";
import { Name } from "../ui/names";
import { asWho, isNamed } from "./heats";
import { Rerace } from "./organiser";
import { useSome } from "./some";

type Heat = Protocol.Heat;
type Entrants = Map<string, Protocol.TournamentEntrant>;

// A round shows this many heats, or byes, until more are asked for.
const AT_FIRST = 8;

const isOwn = ({ players }: Heat) => players.includes(server.player);

function WayIn({ heat: { match, may, status } }: { heat: Heat }) {
  const way = (key: "join" | "record" | "watch" | "results", query: string, look = "") => (
    <LinkButton href={`m/${match}${query}`} look={`chip ${look}`}>
      {t(`tournament.way.${key}`)}
    </LinkButton>
  );
  if (may.includes("join")) return way("join", "", "primary");
  if (may.includes("record")) return way("record", "");
  if (may.includes("watch") && status === "raced") return way("results", "?results");
  if (may.includes("watch") && ["waiting", "racing"].includes(status))
    return way("watch", "?watch", "good");
  return <span class="muted">{t(`tournament.status.${status}`)}</span>;
}

function Line({ heat, entrant }: { heat: Heat; entrant?: Protocol.TournamentEntrant }) {
  if (!entrant) return null;
  const { player, seed, status } = entrant;
  const place = heat.order.indexOf(player) + 1;
  const isDecided = heat.over || !!heat.outcome || status !== "in";
  return (
    <li class={heat.advanced.includes(player) ? "through" : isDecided ? "out" : undefined}>
      {heat.order.length > 0 && <span class="rank">{place > 0 && number(place)}</span>}
      <Name who={asWho(entrant)} />
      <small class="fate">
        {isDecided ? sentence(heat.results[player]) : t("tournament.seed", { seed: seed ?? 0 })}
      </small>
    </li>
  );
}

interface RoundProps {
  state: Tournament;
  round: number;
  entrants: Entrants;
  sought: string;
}

function Round({ state, round, entrants, sought }: RoundProps) {
  const all = state.rounds[round] ?? [];
  const races = all.filter(({ bye }) => !bye);
  const isSought = ({ players }: Heat) => players.some((x) => isNamed(entrants.get(x), sought));
  const [heats, moreHeats] = useSome(races.filter(isSought), AT_FIRST, isOwn);
  const [byes, moreByes] = useSome(
    all.filter((x) => x.bye && isSought(x)),
    AT_FIRST,
    isOwn,
  );
  const done = races.filter(({ outcome }) => outcome).length;
  const lines = (heat: Heat) =>
    [...new Set([...heat.order, ...heat.players])].map((player) => (
      <Line key={player} heat={heat} entrant={entrants.get(player)} />
    ));
  return (
    <section class={all.length ? "draw-round" : "draw-round coming"}>
      <h3>
        {sentence(state.round_names[round])}
        {races.length > 1 && done < races.length && (
          <small class="muted">{t("tournament.heatsOver", { done, total: races.length })}</small>
        )}
      </h3>
      <div class="heats">
        {heats.map((heat) => (
          <div
            key={heat.players[0]}
            class={`heat ${isOwn(heat) ? "own-heat" : ""} ${heat.final ? "final" : ""}`}
          >
            <header>
              <b class="grow">{sentence(heat.name)}</b>
              {heat.may.includes("rerace") && <Rerace state={state} round={round} heat={heat} />}
              <WayIn heat={heat} />
            </header>
            <ul>{lines(heat)}</ul>
          </div>
        ))}
        {moreHeats}
        {byes.length > 0 && (
          <div class="heat">
            <header>
              <b>{t("tournament.byes")}</b>
            </header>
            <ul>{byes.flatMap(lines)}</ul>
            {moreByes}
          </div>
        )}
        {!all.length && <p class="heat muted">{t("tournament.notDrawn")}</p>}
      </div>
    </section>
  );
}

/** Only heats with a name that holds `sought` are shown. */
export function Bracket({ state, sought }: { state: Tournament; sought: string }) {
  const entrants = new Map(state.entrants.map((entrant) => [entrant.player, entrant]));
  const frame = useRef<HTMLDivElement>(null);
  useWork(() => {
    const box = frame.current as HTMLElement;
    const latest = box.children[state.rounds.length - 1] as HTMLElement | undefined;
    if (latest && !box.contains(document.activeElement))
      box.scrollLeft = latest.offsetLeft - (box.clientWidth - latest.clientWidth) / 2;
  }, [state.rounds.length]);
  return (
    // biome-ignore lint/a11y/useSemanticElements lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div ref={frame} class="bracket" tabIndex={0} role="group" aria-label={t("tournament.rounds")}>
      {state.round_names.map((_, round) => (
        <Round key={round} state={state} round={round} entrants={entrants} sought={sought} />
      ))}
    </div>
  );
}
