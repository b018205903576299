// The organiser's tools. Each is there while the server says that it may be used.

import { useOwned } from "../base/lifetime";
import { server } from "../net/connection";
import { useParty } from "../net/party";
import type { Tournament } from "../net/tournaments";
import { BotLevel, botLevel } from "../race/bots";
import { isolate, t } from "../text/messages";
import { explain } from "../text/sentences";
import { Button, IconButton } from "../ui/button";
import { askFirst, Dialog, showDialog } from "../ui/dialog";
import { Name } from "../ui/names";
import { OverlayLinks } from "../ui/overlay-links";
import { EditDialog } from "./terms";

/** All heats share their party's chat, so a mute under any heat's code holds for all. */
function MuteDialog({ tournament, match }: { tournament: string; match: string }) {
  const { value: party, error } = useParty(tournament);
  const people = [...(party?.members ?? []), ...(party?.guests ?? [])]
    .filter(({ player }) => party?.may_for[player]?.includes("mute"))
    .sort((a, b) => a.name.localeCompare(b.name));
  return (
    <Dialog title={t("tournament.mute.title")}>
      {!!error && <p>{explain(error)}</p>}
      <ul class="lines">
        {people.map(({ player, name, muted }) => (
          <li key={player}>
            <div class="grow">
              <Name who={{ player, name }} />
            </div>
            <Button
              look="chip"
              aria-label={t(muted ? "tournament.unmute.name" : "tournament.mute.name", {
                name: isolate(name),
              })}
              onPress={() => server.ask("mute", { match, player, muted: !muted })}
            >
              {t(muted ? "tournament.unmute" : "tournament.mute")}
            </Button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

export function Organiser({ state }: { state: Tournament }) {
  const { tournament, phase, paused } = state;
  const may = (request: RequestType) => state.may.includes(request);
  // A question about the sign-up goes when that closes.
  const duringPhase = useOwned((closed) => closed, [phase]);
  if (state.owner !== server.player || phase === "finished") return null;
  const isSignUp = phase === "signup";
  const match = state.rounds.flat().findLast((heat) => heat.match)?.match;

  const askToStart = () =>
    askFirst(
      {
        title: t("tournament.start.title"),
        text: t("tournament.start.text"),
        agree: t("tournament.start.agree"),
        action: () => server.ask("start_tournament", { tournament }),
      },
      duringPhase,
    );
  const askToCancel = () =>
    askFirst({
      title: t("tournament.cancel.title"),
      text: t("tournament.cancel.text"),
      agree: t("tournament.cancel.agree"),
      action: () => server.ask("cancel_tournament", { tournament }),
    });
  const needsMore = isSignUp && !may("start_tournament");
  return (
    <section class="panel row organiser">
      <div class="grow">
        <h2>{t("tournament.organiser")}</h2>
        <p class="muted">{t(needsMore ? "tournament.needsTwo" : "tournament.runsItself")}</p>
      </div>
      {may("enter_bot") && (
        <div class="row joined bots">
          <BotLevel />
          <Button
            icon="plus"
            onPress={() => server.ask("enter_bot", { tournament, level: botLevel() })}
          >
            {t("tournament.addBot")}
          </Button>
        </div>
      )}
      <div class="row">
        {isSignUp && (
          <Button look="primary" disabled={needsMore} onPress={askToStart}>
            {t("tournament.start")}
          </Button>
        )}
        {may("edit_tournament") && (
          <Button onPress={() => showDialog(<EditDialog state={state} />, duringPhase)}>
            {t("tournament.edit")}
          </Button>
        )}
        {may("pause_tournament") && (paused || !isSignUp) && (
          <Button onPress={() => server.ask("pause_tournament", { tournament, paused: !paused })}>
            {t(paused ? "tournament.resume" : "tournament.pause")}
          </Button>
        )}
        {match && (
          <Button onPress={() => showDialog(<MuteDialog tournament={tournament} match={match} />)}>
            {t("tournament.mute.title")}
          </Button>
        )}
        {may("cancel_tournament") && (
          <Button look="quiet" onPress={askToCancel}>
            {t("tournament.cancel")}
          </Button>
        )}
      </div>
      <OverlayLinks kind="t" code={tournament} />
    </section>
  );
}

interface RemoveProps {
  tournament: string;
  entrant: Protocol.TournamentEntrant;
}

export function RemoveEntrant({ tournament, entrant: { player, name } }: RemoveProps) {
  const ask = () =>
    askFirst({
      title: t("tournament.remove.title"),
      text: t("tournament.remove.text", { name: isolate(name) }),
      agree: t("tournament.remove.agree"),
      action: () => server.ask("remove_entrant", { tournament, player }),
    });
  return (
    <IconButton icon="close" onPress={ask}>
      {t("tournament.remove", { name: isolate(name) })}
    </IconButton>
  );
}

interface ReraceProps {
  state: Tournament;
  round: number;
  heat: Protocol.Heat;
}

export function Rerace({ state: { tournament, rounds }, round, heat }: ReraceProps) {
  const loss = round + 1 < rounds.length ? "redrawn" : heat.over ? "over" : "racing";
  const ask = () =>
    askFirst({
      title: t("tournament.rerace.title"),
      text: t(`tournament.rerace.${loss}`),
      agree: t("tournament.rerace.agree"),
      action: () => server.ask("rerace", { tournament, match: heat.match ?? "" }),
    });
  return (
    <IconButton icon="undo" onPress={ask}>
      {t("tournament.rerace")}
    </IconButton>
  );
}
