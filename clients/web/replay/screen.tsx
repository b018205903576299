// The replay screen: every player's board at the same moment of the race.

import type { ComponentChildren } from "preact";
import { useOwned } from "../base/lifetime";
import { server } from "../net/connection";
import { TeamTable } from "../race/teams";
import { clock } from "../text/format";
import { isolate, t } from "../text/messages";
import { Button, LinkButton } from "../ui/button";
import { useDistinctHues } from "../ui/colours";
import { Dialog, showDialog } from "../ui/dialog";
import { useKeys } from "../ui/keys";
import { go } from "../ui/router";
import { saveFile } from "../ui/save-file";
import { ShareLink } from "../ui/share";
import { Chart } from "../viewer/chart";
import { ViewerFrame } from "../viewer/frame";
import { Gallery } from "../viewer/gallery";
import { Ranking } from "../viewer/ranking";
import type { MatchRecord } from "./record";
import { Replay } from "./replay";
import { Review } from "./review";
import { Timeline } from "./timeline";

const MOST_RUNS_KEPT = 16;
const MOST_ANIMATED = 4;

interface Shown {
  replay: Replay;
}

function Boards({ replay }: Shown) {
  const { exhibits, choice, playback, record } = replay;
  const playOn = (player: string) => (
    <Button
      icon="pointer"
      title={t("replay.playOn")}
      onPress={() => replay.playOn(replay.runOf(player))}
    >
      {t("replay.playOn")}
    </Button>
  );
  return (
    <Gallery
      exhibits={exhibits}
      goal={record.rules.goal}
      animate={playback.animates && exhibits.length <= MOST_ANIMATED}
      onPress={(player) => choice.enlarge(choice.showsPage ? player : null)}
      tool={playOn}
    />
  );
}

const Places = ({ replay }: Shown) => (
  <Ranking
    rows={replay.standings}
    total={replay.record.runs.length}
    rules={replay.record.rules}
    onScreen={replay.exhibits.map(({ row }) => row.player)}
    onChoose={(player) => replay.choice.enlarge(player)}
  />
);

function PaceChart({ replay }: Shown) {
  const { record, leads, playback } = replay;
  const lines = [...new Set([...replay.chosenRuns, ...replay.pageRuns])].map(
    ({ standing: { player, goal, time }, pace }) => {
      return { player, goal, pace, until: time ?? record.duration };
    },
  );
  return (
    <>
      <div class="row spread">
        <h2>{t("viewer.chart")}</h2>
        {leads.length > 0 && <span class="muted">{t("replay.leadMark")}</span>}
      </div>
      <Chart
        goal={record.rules.goal}
        lines={lines}
        duration={record.duration}
        leads={leads}
        cursor={playback.at}
        onSeek={(at) => playback.seek(at)}
      />
    </>
  );
}

/** Store a file's best games on this server as ghosts. They go on nobody's profile. */
async function keep({ deal, rules, runs }: MatchRecord) {
  const kept = runs
    .filter(({ standing }) => standing.moves > 0)
    .slice(0, MOST_RUNS_KEPT)
    .map(({ standing: { name, goal }, steps }) => ({ name, steps, goal }));
  const fields = { seed: deal.seed, ...rules, runs: kept, own: false };
  return (await server.ask("keep", fields)).match;
}

function showLink(replay: Replay) {
  // The replay stops, so that what is behind the dialog is what the link gives.
  replay.playback.pause();
  showDialog(
    <Dialog title={t("replay.link.title", { time: clock(replay.playback.at.value) })}>
      <ShareLink label={t("replay.link.label")} path={replay.address()} />
    </Dialog>,
  );
}

function Ways({ replay, mayChallenge }: Shown & { mayChallenge: boolean }) {
  const { record, isStored, reviewIsOpen } = replay;
  const { match, text } = record;
  const download = () => saveFile(`skippy-${match}.jsonl`, text, "application/jsonl");
  return (
    <div class="replay-ways">
      <Button
        look="primary"
        aria-expanded={reviewIsOpen.value}
        onPress={() => (reviewIsOpen.value = !reviewIsOpen.value)}
      >
        {t("replay.review")}
      </Button>
      {isStored && <LinkButton href={`m/${match}?results`}>{t("replay.results")}</LinkButton>}
      {isStored ? (
        <Button onPress={download}>{t("replay.download")}</Button>
      ) : (
        <LinkButton href="replay">{t("replay.openFile")}</LinkButton>
      )}
      {mayChallenge && (
        <Button onPress={async () => go(`c/${isStored ? match : await keep(record)}`)}>
          {t("race.challenge")}
        </Button>
      )}
      {isStored && <Button onPress={() => showLink(replay)}>{t("replay.link")}</Button>}
    </div>
  );
}

interface ReplayScreenProps {
  record: MatchRecord;
  /** False for a record that came from a file. */
  isStored: boolean;
  mayChallenge: boolean;
  query: URLSearchParams;
  /** For the top of the panel. */
  children?: ComponentChildren;
}

export function ReplayScreen(props: ReplayScreenProps) {
  const { record, isStored, mayChallenge, query, children } = props;
  const replay = useOwned((closed) => new Replay(record, isStored, query, closed), [record]);
  const { playback, choice } = replay;
  useKeys(playback.press);
  useDistinctHues({ players: record.runs.map(({ standing }) => standing) });
  const label = (at: number) => t("replay.time", { at: clock(at), whole: clock(record.duration) });
  return (
    <ViewerFrame
      title={t("replay.title", { code: isolate(record.match) })}
      choice={choice}
      total={record.runs.length}
      boards={<Boards replay={replay} />}
      footer={<Timeline playback={playback} label={label} />}
    >
      {children}
      <Ways replay={replay} mayChallenge={mayChallenge} />
      {replay.reviewIsOpen.value && <Review replay={replay} />}
      {record.teams && (
        <>
          <h2>{t("replay.teams")}</h2>
          <TeamTable teams={record.teams} />
        </>
      )}
      <PaceChart replay={replay} />
      <Places replay={replay} />
    </ViewerFrame>
  );
}
