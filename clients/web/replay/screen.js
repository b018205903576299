// The replay screen: every player's board at the same moment of the race.

import { button, dialog, linkButton } from "../legacy/controls.js";
import { h } from "../legacy/dom.js";
import { clock } from "../legacy/format.js";
import { linkBox } from "../legacy/share.js";
import { server } from "../net/connection.js";
import { teamTable } from "../race/team-table.js";
import { keyIsTaken } from "../ui/keys.js";
import { go } from "../ui/router.js";
import { saveFile } from "../ui/save-file.js";
import { Chart } from "../viewer/chart.js";
import { ranking, showViewer } from "../viewer/frame.js";
import { Gallery } from "../viewer/gallery.js";
import { leadChanges, standingsAt } from "./order.js";
import { playOn } from "./practice.js";
import { momentsOf } from "./record.js";
import { reviewPanel } from "./review.js";
import { Timeline } from "./timeline.js";

const MOST_RUNS_KEPT = 16;

/**
 * @param {MatchRecord} record
 * @param {Visit} visit
 * @param {boolean} stored whether this server has the match, or it came from a file
 */
export function showReplay(record, { query, signal }, stored) {
  const { runs, goal, duration } = record;
  const runOf = new Map(runs.map((run) => [run.standing.player, run]));
  const gallery = new Gallery(goal, signal);
  const chart = new Chart(goal);
  const leads = leadChanges(record);
  const places = ranking((player) => gallery.choose(player));
  let shown = runs.slice(0, 1);

  /** @type {(run: Run, at: number) => number} */
  const stepsBy = (run, at) => run.times.findLastIndex((time) => time <= at);
  const onPage = () => runs.slice(gallery.page * gallery.pageSize).slice(0, gallery.pageSize);
  const chosenOrPage = () => {
    const chosen = runOf.get(gallery.chosen ?? "");
    return chosen ? [chosen] : onPage();
  };

  /** @type {(at: number, animate: boolean) => void} */
  function show(at, animate) {
    const standings = standingsAt(record, at);
    shown = gallery.following
      ? runs.filter((run) => run.standing.player === standings[0].player)
      : chosenOrPage();
    const exhibits = shown.map((run) => {
      const { position, moves } = momentsOf(record, run)[stepsBy(run, at)];
      const then = standings.find(({ player }) => player === run.standing.player) ?? run.standing;
      return { row: { ...then, moves }, board: position.board };
    });
    gallery.show(exhibits, runs.length, animate && shown.length <= 4);
    places.update(standings);
    chart.point(at);
  }

  const timeline = new Timeline({
    duration,
    signal,
    show,
    stops: () => shown.flatMap(({ times }) => times),
    label: (at) => `${clock(at)} / ${clock(duration)}`,
  });

  /** @type {(at: number, player?: string) => void} */
  function visitMoment(at, player) {
    timeline.toggle(false);
    if (player) gallery.choose(player);
    timeline.seek(at);
    scrollTo(0, 0);
  }

  const review = reviewPanel(record, stored, leads, visitMoment);
  gallery.tool = (player) => {
    const run = runOf.get(player) ?? runs[0];
    const tool = button(
      "Play on from here",
      () => playOn(record, run, stepsBy(run, timeline.at)),
      "",
      "pointer",
    );
    tool.title = "Play on from here";
    return tool;
  };
  gallery.onchoose = () => {
    const lines = [...new Set([...chosenOrPage(), ...onPage()])].map(({ standing, pace }) => ({
      player: standing.player,
      pace,
      until: standing.time ?? duration,
    }));
    chart.draw(lines, duration, leads);
    review.showFor(chosenOrPage());
    timeline.seek(timeline.at);
  };
  chart.element.addEventListener("click", (event) => timeline.seek(chart.timeUnder(event)));
  addEventListener("keydown", (event) => keyIsTaken(event) || timeline.press(event), { signal });

  function share() {
    const player = gallery.chosen ? `&player=${encodeURIComponent(gallery.chosen)}` : "";
    const path = `m/${record.match}?t=${Math.floor(timeline.at) / 1000}${player}`;
    dialog(`Link to ${clock(timeline.at)}`, linkBox("Link to this moment", path));
  }
  const code = async () => (stored ? record.match : keep(record));
  const hasMoves = runs.some(({ standing }) => standing.moves > 0);
  showViewer({
    title: `Replay ${record.match}`,
    gallery,
    footer: timeline.element,
    side: [
      record.teams &&
        h("div", "team-table", h("h2", "", "Teams at the finish"), teamTable(record.teams)),
      h(
        "div",
        "row spread",
        h("h2", "", "Cards home"),
        leads.length > 0 && h("span", "muted", "○ takes the lead"),
      ),
      chart.element,
      places.element,
      h(
        "div",
        "pairs",
        button("Review", review.toggle, "primary"),
        hasMoves && button("Race the replay", async () => go(`c/${await code()}`)),
        stored && linkButton("Results", `m/${record.match}?results`),
        stored && button("Link to now", share),
        stored && button("Download", () => download(record)),
        linkButton("Open a file", "replay"),
      ),
      review.element,
    ],
  });

  gallery.choose(runOf.has(query.get("player") ?? "") ? query.get("player") : null);
  if (query.has("t")) timeline.seek(Math.round(Number(query.get("t")) * 1000) || 0);
  else if (stored && query.has("review")) {
    timeline.seek(duration);
    review.toggle();
  } else timeline.toggle(true);
}

/**
 * Store a file's best games on this server as ghosts. They go on nobody's profile.
 * @param {MatchRecord} record
 */
async function keep({ deal, goal, runs }) {
  const kept = runs
    .filter(({ standing }) => standing.moves > 0)
    .slice(0, MOST_RUNS_KEPT)
    .map(({ standing, steps }) => ({ name: standing.name, steps }));
  return (await server.ask("keep", { seed: deal.seed, goal, runs: kept, own: false })).match;
}

/** @param {MatchRecord} record */
function download({ match, text }) {
  saveFile(`skippy-${match}.jsonl`, text, "application/jsonl");
}
