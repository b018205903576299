// /leaderboard: everyone with a rating.

import { paged, withOwnRow } from "../club/paged.js";
import { linkButton } from "../legacy/controls.js";
import { h } from "../legacy/dom.js";
import { showPage } from "../legacy/page.js";
import { PLACE_AND_PLAYER, ratingText, scoreTable } from "../legacy/scores.js";
import { server } from "../net/connection.js";

const PAGE = 20;

/** @param {Visit} visit */
export async function show({ signal }) {
  const { element } = await paged((paging) => server.ask("leaderboard", paging), PAGE, board);
  if (signal.aborted) return;
  const title = h("h1", "", "Leaderboard");
  const about =
    "Races of two or more people on a secret deal are rated. A question mark means that a rating is provisional: it is still unsure, as it is for about the first twenty.";
  showPage(
    "Leaderboard",
    "medium",
    h(
      "section",
      "panel",
      h("div", "row spread", title, linkButton("Quick race", "quick", "primary")),
      element,
      h("p", "muted", about),
    ),
  );
}

/** @type {import("../legacy/scores.js").Column<Protocol.LeaderboardRow>[]} */
const COLUMNS = [
  ...PLACE_AND_PLAYER,
  ["Rated races", (row) => row.races],
  ["Rating", (row) => h("b", "", ratingText(row.rating, row.provisional))],
];

/** @param {Reply<"leaderboard">} reply */
const board = (reply) =>
  reply.total
    ? scoreTable("Ratings", withOwnRow(reply), COLUMNS)
    : h("p", "empty", "Nobody has a rating yet. Race a friend, and you both will.");
