// /c/CODE: the same deal as a finished match, against its players' recorded games.

import { paged, withOwnRow } from "../club/paged.js";
import { form, linkButton, panel } from "../legacy/controls.js";
import { h } from "../legacy/dom.js";
import { ordinal } from "../legacy/format.js";
import { nameField } from "../legacy/name.js";
import { showMessage, showPage } from "../legacy/page.js";
import { note, profileLink, RESULT, scoreTable } from "../legacy/scores.js";
import { linkBox } from "../legacy/share.js";
import { server } from "../net/connection.js";
import { raceAtOnce } from "../play/new-race.js";

const PAGE = 10;

/** @type {import("../legacy/scores.js").Column<Protocol.ChallengeRow>[]} */
const COLUMNS = [
  ["#", (row) => row.place],
  ["Player", (row) => [profileLink(row), row.original && note("set the challenge")]],
  RESULT,
  ["Moves", (row) => row.moves],
];

/** @param {Visit} visit */
export async function show({ param, signal }) {
  const { match, phase } = await server.ask("look", { match: param });
  if (signal.aborted) return;
  if (phase !== "finished") {
    const live = linkButton("Go to the race", `m/${match}`, "primary");
    return showMessage("Not yet", "a race becomes a challenge once it has finished", live);
  }
  const ranking = await paged(
    (paging) => server.ask("challenge", { match, ...paging }),
    PAGE,
    (reply) => scoreTable("Ranking", withOwnRow(reply), COLUMNS),
  );
  if (signal.aborted) return;
  const { goal, total, you } = ranking.first;
  if (!total) return showMessage("Nothing to race", "nobody made a move in that game");
  const name = nameField();
  async function race() {
    await name.save();
    await raceAtOnce({ ghosts: match });
  }
  const task = `You get the same cards, and race to ${goal} home against the games that set the challenge, played back at their own pace.`;
  let rule = "Your first attempt joins this ranking, for everyone with the link to see.";
  if (you?.original) rule = "Send the link below. Each friend's first attempt joins this ranking.";
  else if (you)
    rule = `You are ${ordinal(you.place)} of ${total}. Another attempt won't change that.`;
  showPage(
    "Challenge",
    "narrow",
    h(
      "section",
      "panel",
      h("h1", "", "Can you beat this?"),
      h("p", "muted", task),
      ranking.element,
      h("p", "", rule),
      form("stack", race, name.element, h("button", "button primary large", "Race the ghosts")),
    ),
    panel("Challenge a friend", linkBox("Challenge link", `c/${match}`)),
  );
}
