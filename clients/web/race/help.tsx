// Help for a racer: hints and the way back, and the news of a finish that brings them.

import { computed, signal, useComputed } from "@preact/signals";
import { useBriefly, useOwned, usePolled } from "../base/lifetime";
import { server } from "../net/connection";
import type { Match } from "../net/match";
import { hinter } from "../play/hints";
import type { Table } from "../play/table";
import { shownName } from "../text/bots";
import { clock } from "../text/format";
import { isolate, t } from "../text/messages";
import { Button } from "../ui/button";
import { clearToast, toast, toastError } from "../ui/toast";

const NOTICE_LASTS = 8000;

function helpAt(match: Match, table: Table, closed: AbortSignal) {
  /** The board that the solver could not win, and whether any help has been asked for. */
  const [lost, wasUsed] = [signal<Board | null>(null), signal(false)];
  const showHint = hinter(table, (board) => {
    clearToast();
    lost.value = board;
  });
  async function hint() {
    wasUsed.value = true;
    // The solver's best hints are only for a board that the server has.
    if (server.online) await match.seat?.settled(closed);
    await showHint();
  }
  async function goBack() {
    wasUsed.value = true;
    table.lift(null);
    table.suggest(null);
    toast(t("net.goingBack"));
    if (await match.seat?.rewind(closed)) toast(t("race.help.wentBack"));
  }
  return { hint: () => void hint().catch(toastError), goBack, lost, wasUsed };
}

type Help = ReturnType<typeof helpAt>;

/** Hints get better once the race has its winner, so an earlier plan is dropped then. */
export const useHelp = (match: Match, table: Table) =>
  useOwned((closed) => helpAt(match, table, closed), [table, match.may("rewind")]);

interface HelpProps {
  match: Match;
  help: Help;
}

export const GoBack = ({ help }: { help: Help }) => (
  <Button look="primary" onPress={help.goBack}>
    {t("race.help.goBack")}
  </Button>
);

export const HelpTools = ({ match, help }: HelpProps) => (
  <>
    {match.may("hint") && (
      <Button look="helping" icon="hint" onPress={help.hint}>
        {t("play.hint")}
      </Button>
    )}
    {match.may("rewind") && (
      <Button look="helping" icon="rewind" onPress={help.goBack}>
        {t("race.help.goBack")}
      </Button>
    )}
  </>
);

/** The best-placed rival who has finished. */
const finisherOf = ({ state }: Match) => state.players.find(({ status }) => status === "finished");

/** Tells of help as it is offered, and again whenever the player is in trouble. */
export function HelpNotice({ match, help }: HelpProps) {
  const isPlaying = useComputed(() => !!match.seat?.active).value;
  const isLost = useOwned(
    () => computed(() => !!help.lost.value && help.lost.value === match.seat?.position.board),
    [help],
  ).value;
  const finisher = match.may("rewind") && finisherOf(match);
  const offer = isPlaying && match.may("hint") && (finisher ? "finished" : "allowed");
  const isNew = useBriefly(offer, NOTICE_LASTS) && !help.wasUsed.value;
  const isStruggling = useBriefly(offer && match.you?.form === "trouble", NOTICE_LASTS);
  const text = finisher
    ? t("race.help.afterWinner", { name: isolate(shownName(finisher)) })
    : t("race.help.allowed");
  return (
    <div role="status">
      {isPlaying && isLost && (
        <div class="notice asking">
          <p>{t("race.help.lost")}</p>
          <GoBack help={help} />
        </div>
      )}
      {!isLost && (isNew || isStruggling) && (
        <p class={isNew ? "notice helping offered" : "notice helping"}>
          {isNew ? text : t("race.help.struggling")}
        </p>
      )}
    </div>
  );
}

/** Tells of a finish that has not decided the race, so that nobody gives up too soon. */
export function FinishNotice({ match }: { match: Match }) {
  const { won_at: wonAt, settings } = match.state;
  const isOpen = usePolled(500, () => server.now() < (wonAt ?? Infinity), [wonAt]);
  const row = match.you?.status === "racing" && isOpen && finisherOf(match);
  const isByMoves = settings.rank_by === "moves";
  const isShown = useBriefly(row && (isByMoves || row.penalty > 0) && row.player, NOTICE_LASTS);
  return (
    <div role="status">
      {row && isShown && (
        <p class="notice">
          {isByMoves
            ? t("race.beatable.moves", { name: isolate(shownName(row)), count: row.moves })
            : t("race.beatable.time", {
                name: isolate(shownName(row)),
                penalty: clock(row.penalty),
              })}
        </p>
      )}
    </div>
  );
}
