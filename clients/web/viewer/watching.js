// A spectator's screen.

import { every } from "../base/timers.js";
import { button, icon, linkButton, notify } from "../legacy/controls.js";
import { h, setText } from "../legacy/dom.js";
import { clock } from "../legacy/format.js";
import { server } from "../net/connection.js";
import { LEADERS, LiveBoards, WHOLE_FIELD } from "../net/live-boards.js";
import { endOffer } from "../race/ending.js";
import { hostButton, roomButton } from "../race/room.js";
import { liveTeamTable } from "../race/team-table.js";
import { Chart } from "./chart.js";
import { ranking, showViewer } from "./frame.js";
import { Gallery } from "./gallery.js";

/** @import { Match } from "../legacy/match.js" */

const SHORTEST_CHART = 30_000;

/** @type {(match: Match, signal: AbortSignal) => void} */
export function showWatching(match, signal) {
  const { state } = match;
  const { goal, spectator_delay: delay } = state.settings;
  const live = new LiveBoards(match, signal);
  const gallery = new Gallery(goal, signal);
  const chart = new Chart(goal);
  const places = ranking((player) => gallery.choose(player));
  const [time, audience] = [h("b", { role: "timer" }), h("span")];
  const joinLate = button("Join late", () => match.join());
  const skip = button("Skip to the results", async () => {
    await match.watch({ ...match.watching, skip_delay: true });
    if (state.phase === "finished") return;
    notify("The race is still under way");
  });
  skip.hidden = !delay || match.seated;
  showViewer({
    title: `Race ${match.code}`,
    gallery,
    facts: [
      h("span", "chip live", delay ? `${delay} s behind` : "Live"),
      time,
      h("span", "row audience", icon("eye"), audience),
    ],
    side: [
      liveTeamTable(match, signal),
      h("h2", "", "Cards home"),
      chart.element,
      places.element,
      h(
        "div",
        "row",
        roomButton(match, signal),
        hostButton(match, signal),
        endOffer(match, signal),
        joinLate,
        state.tournament && linkButton("Bracket", `t/${state.tournament}`),
        skip,
      ),
    ],
  });

  const onPage = () => live.rowsFrom(gallery.page * gallery.pageSize, gallery.pageSize);

  function draw() {
    const enlarged = gallery.following ? state.players[0]?.player : gallery.chosen;
    live.want(gallery.page * gallery.pageSize, gallery.pageSize, enlarged).catch(notify);
    const rows = enlarged ? [live.rows.get(enlarged)] : onPage();
    const exhibits = rows.flatMap((row) => (row ? { row, board: live.boardOf(row.player) } : []));
    // Until a newly chosen board arrives, the last ones stay.
    if (exhibits.length) gallery.show(exhibits, state.total, exhibits.length <= 4);
    const onScreen = new Set(exhibits.map(({ row }) => row.player));
    // A reply has more rows than the pushes after it, and those would only flash by.
    const steady = (/** @type {Protocol.Player} */ { place, player }) =>
      state.total <= WHOLE_FIELD ||
      place <= LEADERS ||
      onScreen.has(player) ||
      player === server.player;
    const known = new Map([...live.rows.values(), ...state.players].map((x) => [x.player, x]));
    const listed = [...known.values()].filter(steady).sort((a, b) => a.place - b.place);
    places.update(listed, state.total, onScreen);
    setText(audience, `${state.spectators} watching`);
    joinLate.hidden = match.seated || !match.mayJoin || !!state.tournament;
  }
  gallery.onchoose = draw;
  match.render(signal, draw);

  every(500, signal, () => {
    // The clock is as late as the boards are.
    const elapsed = server.now() - delay * 1000 - (state.starts_at ?? 0);
    if (state.phase === "finished") return;
    setText(time, elapsed < 0 ? `Starts in ${clock(999 - elapsed)}` : clock(elapsed));
    const now = Math.max(0, elapsed);
    const rows = new Set([...onPage(), live.rows.get(gallery.chosen ?? state.players[0]?.player)]);
    const lines = [...rows].flatMap((row) =>
      row
        ? {
            player: row.player,
            pace: live.paceOf(row.player),
            until: Math.min(now, row.time ?? now),
          }
        : [],
    );
    chart.draw(lines, Math.max(now, SHORTEST_CHART));
  });
}
