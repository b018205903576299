// A tournament's latest rounds on the big screen. Unlike its page, this has no links: they hold codes.

import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import type { Tournament } from "../net/tournaments";
import { number } from "../text/format";
import { sentence } from "../text/sentences";
import { asWho } from "../tournament/heats";
import { Name } from "../ui/names";
import { useTurn } from "./panel";

const ROUNDS_SHOWN = 3;
const SCREEN_LASTS = 7000;
// Of a screen's height, so that a heat which one screen cuts is whole on the next.
const STEP = 0.75;

function HeatCard({ heat, entrants }: { heat: Protocol.Heat; entrants: Map<string, Who> }) {
  const { name, order, players, advanced, over, results } = heat;
  return (
    <div class="broadcast-heat">
      <h4>{sentence(name)}</h4>
      <ul>
        {[...new Set([...order, ...players])].map((player) => {
          const [who, place] = [entrants.get(player), order.indexOf(player) + 1];
          return (
            <li key={player} class={advanced.includes(player) ? "advances" : over ? "drops" : ""}>
              {place > 0 && <b>{number(place)}</b>}
              {who && <Name who={who} />}
              {over && results[player] && <small>{sentence(results[player])}</small>}
            </li>
          );
        })}
      </ul>
    </div>
  );
}

/** One that is too tall rolls by, a screen at a time. */
export function BroadcastBracket({ tournament }: { tournament: Tournament }) {
  const { rounds, round_names, stage } = tournament;
  const element = useRef<HTMLDivElement>(null);
  const turn = useTurn(SCREEN_LASTS, rounds.length);
  useWork(() => {
    const frame = element.current as HTMLElement;
    const step = frame.clientHeight * STEP;
    const screens = 1 + Math.ceil((frame.scrollHeight - frame.clientHeight) / step);
    frame.scrollTo({ top: (turn % screens) * step, behavior: "smooth" });
  }, [turn]);
  const entrants = new Map(tournament.entrants.map((entrant) => [entrant.player, asWho(entrant)]));
  return (
    <div class="captioned">
      <h2 class="stage-line">{sentence(stage)}</h2>
      <div ref={element} class="rolling">
        {[...rounds.entries()].slice(-ROUNDS_SHOWN).map(([round, heats]) => (
          <section key={round}>
            <h3>{round_names[round] && sentence(round_names[round])}</h3>
            {heats.map((heat) => (
              <HeatCard key={`${heat.players}`} heat={heat} entrants={entrants} />
            ))}
          </section>
        ))}
      </div>
    </div>
  );
}
