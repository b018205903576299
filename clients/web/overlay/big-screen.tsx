// The main part of the big screen: a race's boards, then its result, then the table or the bracket.

import type { ComponentChildren } from "preact";
import { headlineOf } from "../text/bots";
import { facts } from "../text/format";
import { type Phrase, t } from "../text/messages";
import { sentence } from "../text/sentences";
import { homeText, penaltyText, placeFigure } from "../viewer/figures";
import { DirectedBoards } from "./boards";
import { BroadcastBracket } from "./bracket";
import { labelOf, tableCard } from "./cards";
import { CardPanel } from "./panel";
import type { Programme } from "./programme";

const TABLE_LINES = 12;

interface HeadlineProps {
  /** What it is about. */
  label?: Phrase;
  text: Phrase;
  detail?: Phrase | false;
  children?: ComponentChildren;
}

const Headline = ({ label, text, detail, children }: HeadlineProps) => (
  <div class="headline">
    {label && <p class="subject">{label}</p>}
    <h2>{text}</h2>
    {detail && <p class="detail">{detail}</p>}
    {children}
  </div>
);

const Verdict = ({ outcome, ...rest }: { outcome: Protocol.Outcome } & Partial<HeadlineProps>) => (
  <Headline text={headlineOf(outcome)} {...rest}>
    {outcome.reasons.map((reason) => (
      <p key={reason.key}>{sentence(reason)}</p>
    ))}
  </Headline>
);

/** What a sole winner did. */
function markOf({ winners, winning_teams }: Protocol.Outcome, { players, settings }: MatchState) {
  const row = players.find(({ player }) => player === winners[0]);
  if (!row || winners.length > 1 || winning_teams.length) return false;
  const mark =
    row.status === "finished" ? placeFigure(row, settings) : homeText(row, settings.goal);
  return facts(mark, penaltyText(row));
}

function Table({ programme }: { programme: Programme }) {
  const card = tableCard(programme);
  return card ? <CardPanel card={card} lines={TABLE_LINES} /> : null;
}

export function Scene({ programme }: { programme: Programme }) {
  const { tournament, party } = programme.listing.value;
  const live = programme.onAir.value;

  /** A heat's outcome comes a moment after its finish. Until then the last boards stay. */
  function result(state: MatchState) {
    const heat = programme.source.heatOf?.(state.match);
    const outcome = heat ? heat.outcome : state.outcome;
    if (!outcome) return live && <DirectedBoards key={live.match.code} live={live} />;
    const label = labelOf(programme, state.match);
    return <Verdict outcome={outcome} label={label} detail={markOf(outcome, state)} />;
  }

  if (live && programme.isRunning) return <DirectedBoards key={live.match.code} live={live} />;
  if (programme.justEnded) return result(programme.justEnded.state);
  if (tournament?.outcome) return <Verdict outcome={tournament.outcome} />;
  if (tournament?.rounds.length) return <BroadcastBracket tournament={tournament} />;
  if (party?.table.length) return <Table programme={programme} />;
  if (live?.match.state.phase === "finished") return result(live.match.state);
  const detail = tournament ? sentence(tournament.format) : t("overlay.soon");
  return <Headline text={t("overlay.motto")} detail={detail} />;
}
