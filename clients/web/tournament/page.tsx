// /t/CODE: a tournament's sign-up, then its live bracket, then its final places.

import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { server } from "../net/connection";
import { type Tournament, useTournament } from "../net/tournaments";
import { Reach } from "../race/reach";
import { duration } from "../text/format";
import { isolate, t } from "../text/messages";
import { Input } from "../ui/fields";
import { Page, Unready } from "../ui/page";
import { Panel } from "../ui/panels";
import { go, type Visit } from "../ui/router";
import { ShareLink } from "../ui/share";
import { Bracket } from "./bracket";
import { Entrants, Places } from "./field";
import { Heading } from "./heading";
import { Organiser } from "./organiser";
import { isBusy, useEscort } from "./summons";
import "./tournament.css";

// Entrants, beyond which a name is hard to find by eye.
const SEARCH_FROM = 16;

function Rules({ state: { settings, pause } }: { state: Tournament }) {
  const { goal, time_limit, ranked, rank_by } = settings;
  return (
    <Panel title={t("tournament.rules")}>
      <ul class="tournament-rules">
        <li>{t("tournament.rules.goal", { goal, limit: duration(1000 * time_limit) })}</li>
        {rank_by === "moves" && <li>{t("tournament.rules.moves")}</li>}
        <li>{t("tournament.rules.together")}</li>
        <li>{t("tournament.rules.wait", { wait: duration(1000 * pause) })}</li>
        <li>{t("tournament.rules.seeds")}</li>
        {ranked && <li>{t("tournament.rules.ranked")}</li>}
      </ul>
    </Panel>
  );
}

/** Those who are out go to watch as a round opens. The organiser stays with the tools. */
function useWayToWatch({ entrants, owner, rounds, watch }: Tournament) {
  const seen = useRef(rounds.length);
  useWork(() => {
    if (!watch || rounds.length === seen.current) return;
    seen.current = rounds.length;
    const isOut = entrants.some((x) => x.player === server.player && x.status === "out");
    if (isOut && owner !== server.player && !isBusy()) go(`m/${watch}?watch`);
  }, [rounds.length, watch]);
}

function TournamentScreen({ state }: { state: Tournament }) {
  const typed = useSignal("");
  const sought = typed.value.trim().toLowerCase();
  const Field = state.standings.length ? Places : Entrants;
  const label = t("tournament.find");
  const search = (state.entrants.length > SEARCH_FROM || !!sought) && (
    <Input text={typed} aria-label={label} placeholder={label} />
  );
  useEscort("atOnce");
  useWayToWatch(state);
  return (
    <Page title={isolate(state.title)} look="tournament">
      <Heading state={state} />
      <Organiser state={state} />
      {state.rounds.length > 0 && (
        <Panel title={t("tournament.bracket")} tool={search}>
          <Bracket state={state} sought={sought} />
        </Panel>
      )}
      <div class="columns">
        <Field state={state} sought={sought} />
        <div class="stack">
          <Panel title={t("ui.share")}>
            <ShareLink label={t("tournament.link")} path={`t/${state.tournament}`} />
            {state.owner === server.player && !state.outcome && <Reach />}
          </Panel>
          <Rules state={state} />
        </div>
      </div>
    </Page>
  );
}

export function TournamentPage({ param }: Visit) {
  const { value: state, error } = useTournament(param);
  return state ? <TournamentScreen state={state} /> : <Unready error={error} />;
}
