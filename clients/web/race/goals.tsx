// Handicaps: each player's own goal, evening the goals out, and hints from the start.

import { useOwned } from "../base/lifetime";
import type { Match } from "../net/match";
import { CARDS_IN_GAME } from "../rules/cards";
import { shownName } from "../text/bots";
import { number } from "../text/format";
import { isolate, t } from "../text/messages";
import { Button } from "../ui/button";
import { Dialog, showDialog } from "../ui/dialog";
import { type Choice, Select, Toggle } from "../ui/fields";
import { Name } from "../ui/names";
import { Banner } from "../ui/panels";
import { HelpMark } from "./form";

const LEAST_GOAL = 2;

/** What players are ranked by. The dealt card is the same small share of any goal. */
export const shareOfGoal = ({ home, goal }: Pick<Standing, "home" | "goal">) =>
  Math.min(home / (home > 1 ? goal : CARDS_IN_GAME), 1);

export const hasHandicaps = ({ players, settings }: MatchState) =>
  players.some(({ goal }) => goal !== settings.goal);

/** A player's goal, once not all have the same, and whether they may have hints. */
export const SeatTerms = ({ state, row }: { state: MatchState; row: Protocol.Player }) => (
  <>
    <HelpMark row={row} />
    {hasHandicaps(state) && <span class="chip goal">{t("race.goal.to", { goal: row.goal })}</span>}
  </>
);

/** The server lists what a host may do to their own seat in `may`. */
const mayAt = (match: Match, player: string, request: RequestType) =>
  player === match.you?.player ? match.may(request) : match.mayFor(player, request);

const goalChoices = () =>
  Array.from({ length: CARDS_IN_GAME - LEAST_GOAL + 1 }, (_, index): Choice<number> => {
    return [CARDS_IN_GAME - index, number(CARDS_IN_GAME - index)];
  });

function Handicap({ match, row }: { match: Match; row: Protocol.Player }) {
  const [{ player }, name] = [row, isolate(shownName(row))];
  return (
    <li>
      <Name who={row} />
      <Select
        aria-label={t("race.goal.of", { name })}
        choices={goalChoices()}
        value={row.goal}
        disabled={!mayAt(match, player, "handicap")}
        onChoose={(goal) => match.ask("handicap", { player, goal })}
      />
      {mayAt(match, player, "allow_hints") && (
        // biome-ignore lint/a11y/noLabelWithoutControl: the control is the toggle
        <label class="row">
          <Toggle
            aria-label={t("race.hints.for", { name })}
            value={!!row.hints}
            onChoose={(allowed) => match.ask("allow_hints", { player, allowed })}
          />
          {t("race.hints")}
        </label>
      )}
    </li>
  );
}

const Handicaps = ({ match }: { match: Match }) => (
  <Dialog title={t("race.handicaps")}>
    <p class="muted">{t("race.handicaps.text")}</p>
    <ul class="lines handicaps">
      {match.state.players.map((row) => (
        <Handicap key={row.player} match={match} row={row} />
      ))}
    </ul>
  </Dialog>
);

/** The host's buttons. After a lopsided race they come with the reason to press them. */
export function HandicapTools({ match }: { match: Match }) {
  // The dialog goes with the lobby, or it would lie over the cards.
  const closed = useOwned((closed) => closed, []);
  const { lopsided, total, awaited } = match.state;
  if (!match.may("even_out") || total + awaited.length < 2) return null;
  return (
    <Banner
      look={lopsided ? "evening-out lopsided" : "evening-out"}
      text={lopsided && t("race.lopsided")}
    >
      <Button icon="scales" onPress={() => match.ask("even_out")}>
        {t("race.evenOut")}
      </Button>
      <Button look="quiet" onPress={() => showDialog(<Handicaps match={match} />, closed)}>
        {t("race.handicaps")}
      </Button>
    </Banner>
  );
}
