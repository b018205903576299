// /profile is one's own, and /p/PLAYER anyone's.

import { devicesPanel, linkDevices } from "../club/devices.js";
import { erasePanel } from "../club/erasing.js";
import { historyTable } from "../club/history.js";
import { lineChart } from "../club/line-chart.js";
import { paged } from "../club/paged.js";
import { trendPanel } from "../club/trends.js";
import { button, panel } from "../legacy/controls.js";
import { h } from "../legacy/dom.js";
import { clock, count, ordinal } from "../legacy/format.js";
import { showPage } from "../legacy/page.js";
import { profileLink, ratingText } from "../legacy/scores.js";
import { server } from "../net/connection.js";
import { idMark } from "../ui/names.js";
import { askName } from "../ui/own-name.js";
import { go } from "../ui/router.js";

const MATCHES_A_PAGE = 10;

/** @param {Visit} visit */
export async function show({ param, signal }) {
  const player = param || null;
  const [profile, history, devices] = await Promise.all([
    server.ask("profile", { player }),
    paged((paging) => server.ask("history", { player, ...paging }), MATCHES_A_PAGE, historyTable),
    (!player || player === server.player) && devicesPanel(),
  ]);
  if (signal.aborted) return;
  const { name, chart, best, rivals } = profile;
  const own = profile.player === server.player;
  const ratings = chart.map(([, rating]) => rating);
  const noBest = h("p", "muted", "No finish yet.");
  showPage(
    name,
    "profile",
    hero(profile, own),
    h(
      "div",
      "columns",
      panel("Matches", history.element),
      h(
        "div",
        "stack",
        ratings.length > 1 && panel("Rating", lineChart(ratings, "rated races", 50)),
        trendPanel(profile.trend),
        panel("Best times", best.length ? h("ul", "lines", ...best.map(bestTime)) : noBest),
        rivals.length > 0 && panel("Head to head", h("ul", "lines", ...rivals.map(headToHead))),
        devices,
        own && erasePanel(),
      ),
    ),
  );
}

/** @type {(profile: Reply<"profile">, own: boolean) => HTMLElement} */
function hero({ player, name, rating, provisional, place, races, wins, streak }, own) {
  const rank = provisional || place === null ? "provisional" : `rating, ${ordinal(place)}`;
  const figures = [
    rating === null ? ["–", "unrated"] : [ratingText(rating, provisional), rank],
    [races, races === 1 ? "race" : "races"],
    [wins, wins === 1 ? "win" : "wins"],
    [streak, "daily streak"],
  ];
  const rename = () => askName(() => go("profile", { replace: true }));
  return h(
    "section",
    "hero felt",
    h(
      "div",
      "stack",
      h("h1", "", h("bdi", "", name), " ", h("span", "mark", idMark(player))),
      own && h("div", "row", button("Change name", rename), button("Link a device", linkDevices)),
      own && rating === null && h("p", "", "Race another person on a secret deal to get a rating."),
    ),
    h(
      "ul",
      "career",
      ...figures.map(([value, label]) => h("li", "", h("b", "", value), " ", label)),
    ),
  );
}

/** @param {Protocol.BestTime} best */
const bestTime = ({ goal, time, moves }) =>
  h(
    "li",
    "",
    h("span", "grow", goal === 104 ? "All 104 cards" : `Sprint to ${goal}`),
    h("span", "muted", count(moves, "move")),
    h("b", "", clock(time)),
  );

/** @param {Protocol.Rival} rival */
const headToHead = (rival) =>
  h(
    "li",
    "",
    h("div", "grow", profileLink(rival)),
    h("span", "score", `won ${rival.wins}, lost ${rival.losses}`),
  );
