// The invite screen, where someone without a seat gives a name and joins or watches.

import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { PlayedBefore } from "../club/recognition";
import type { Match } from "../net/match";
import { isPassing } from "../net/refusal";
import { useReply } from "../net/replies";
import { CARDS_IN_GAME } from "../rules/cards";
import { isolate, t } from "../text/messages";
import { Button, Form, LinkButton } from "../ui/button";
import { CardRow } from "../ui/card-row";
import { Name } from "../ui/names";
import { NameField, saveName } from "../ui/own-name";
import { Page, Unready } from "../ui/page";
import { go } from "../ui/router";
import "./door.css";

const NAMES_SHOWN = 6;

/** Keeps the match current, and gives the refusal if it can no longer be seen. */
function useLooking(match: Match) {
  const { value, error } = useReply("look", { match: match.code });
  useWork(() => value && match.seenFromOutside(value), [value]);
  const { party, phase } = match.state;
  useWork(() => {
    if (phase === "finished")
      go(party ? `party/${party}` : `m/${match.code}?results`, { replace: true });
  }, [phase]);
  return isPassing(error) ? null : error;
}

function situationOf(match: Match) {
  if (match.may("join")) return match.state.phase === "racing" ? "late" : "open";
  if (!match.may("watch")) return "shut";
  return match.state.locked ? "locked" : "full";
}

function aim({ players, settings: { goal, rank_by } }: MatchState) {
  if (players.some((row) => row.goal !== goal)) return t("match.door.ownGoals");
  if (rank_by === "moves") return t("race.countdown.moves", { goal });
  return goal < CARDS_IN_GAME ? t("match.door.sprint", { goal }) : t("match.door.allCards");
}

export function Door({ match }: { match: Match }) {
  const refusal = useLooking(match);
  const { players, total, settings } = match.state;
  const situation = situationOf(match);
  const [mayJoin, mayWatch] = [match.may("join"), match.may("watch")];
  const actions = useRef<HTMLDivElement>(null);
  useWork(() => actions.current?.querySelector("button")?.focus(), []);
  const join = () => saveName().then(() => match.join());
  const watch = () => saveName().then(() => match.watch());
  if (refusal) return <Unready error={refusal} />;
  return (
    <Page title={t("race.named", { code: isolate(match.code) })} look="narrow">
      <section class="panel">
        <div class="crest felt">
          <CardRow look="fan" cards={["JD", "QS", "KH"]} />
        </div>
        <h1>{t(`match.door.${situation}`)}</h1>
        <p class="muted">
          {t(`match.door.${situation}.text`)} {aim(match.state)}
          {settings.ranked && ` ${t("match.door.ranked")}`}
        </p>
        {total > 0 && (
          <div class="row">
            {players.slice(0, NAMES_SHOWN).map((row) => (
              <Name key={row.player} who={row} />
            ))}
            {total > NAMES_SHOWN && t("race.others", { count: total - NAMES_SHOWN })}
          </div>
        )}
        {situation === "shut" ? (
          <LinkButton href="./">{t("ui.home")}</LinkButton>
        ) : (
          <Form onSubmit={mayJoin ? join : watch}>
            <NameField />
            <div class="row" ref={actions}>
              <Button look="primary large grow">
                {mayJoin
                  ? t(situation === "late" ? "match.door.joinLate" : "race.join")
                  : t("match.watch")}
              </Button>
              {mayJoin && mayWatch && (
                <Button look="large" onPress={watch}>
                  {t("match.watch")}
                </Button>
              )}
            </div>
          </Form>
        )}
        <PlayedBefore {...match.state} />
      </section>
    </Page>
  );
}
