// /daily: today's deal and its board. `?day=` is an earlier one.

import { every } from "../base/timers.js";
import { dayName, wait } from "../club/dates.js";
import { paged, withOwnRow } from "../club/paged.js";
import { button, form, linkButton, panel } from "../legacy/controls.js";
import { h, setText } from "../legacy/dom.js";
import { clock, count, ordinal } from "../legacy/format.js";
import { nameField } from "../legacy/name.js";
import { cardRow, showPage } from "../legacy/page.js";
import { PLACE_AND_PLAYER, RESULT, scoreTable } from "../legacy/scores.js";
import { copyBox, publicLink } from "../legacy/share.js";
import { server } from "../net/connection.js";
import { raceAtOnce } from "../play/new-race.js";
import { hasChosenName } from "../ui/own-name.js";
import { go } from "../ui/router.js";

/** @import { Column } from "../legacy/scores.js" */

const [PLAYERS_A_PAGE, DAYS_A_PAGE] = [20, 7];

/** @param {Visit} visit */
export async function show({ query, signal }) {
  const day = query.get("day");
  const [board, archive] = await Promise.all([
    paged((paging) => server.ask("daily", { day, ...paging }), PLAYERS_A_PAGE, boardTable),
    paged((paging) => server.ask("archive", paging), DAYS_A_PAGE, dayList),
  ]);
  if (signal.aborted) return;
  const daily = board.first;
  const shared = daily.share && `${daily.share} ${publicLink("daily")}`;
  showPage(
    "Daily deal",
    "daily",
    hero(daily, signal),
    h(
      "div",
      "columns",
      panel(daily.day === daily.today ? "Today's board" : "The board", board.element),
      h(
        "div",
        "stack",
        shared &&
          panel("Share, without spoilers", copyBox("textarea", "Your result", shared, "Copy")),
        panel("Archive", archive.element),
      ),
    ),
  );
}

/** @type {(daily: Reply<"daily">, signal: AbortSignal) => HTMLElement} */
function hero(daily, signal) {
  const { day, today, streak, open } = daily;
  return h(
    "section",
    "hero felt",
    h(
      "div",
      "stack",
      h(
        "h1",
        "",
        h(
          "small",
          "",
          "Daily deal ",
          streak > 1 && h("span", "chip streak", `${streak}-day streak`),
        ),
        dayName(day),
      ),
      ...ownResult(daily).map((text) => text && h("p", "", text)),
      day === today ? attempt(daily) : pastDay(daily),
      !open && timer(daily, signal),
    ),
    cardRow("fan", ["??", "??", "QH"]),
  );
}

/**
 * Counts down to the page's next change, and then shows it.
 * @type {(daily: Reply<"daily">, signal: AbortSignal) => HTMLElement}
 */
function timer({ day, today, ends_at, opens_at }, signal) {
  const element = h("small");
  const [change, at] = day === today ? ["A new deal", ends_at] : ["Replays open", opens_at];
  every(10_000, signal, () => {
    const left = at - server.now();
    if (left < 0 && element.isConnected) go(location.href, { replace: true });
    else setText(element, `${change} in ${wait(left)}.`);
  });
  return element;
}

/** @param {Outcome} row */
const inWords = ({ time, home, moves }) =>
  time === null
    ? `${count(home, "card")} home in ${count(moves, "move")}`
    : `a win in ${clock(time)} and ${count(moves, "move")}`;

/** @param {Reply<"daily">} daily */
function ownResult({ you, played, total, day, today }) {
  /** The attempt that has just ended. @type {Outcome | undefined} */
  const latest = history.state?.attempt;
  if (you) {
    const again = latest && inWords(latest) !== inWords(you);
    return [
      `You are ${ordinal(you.place)} of ${total}, with ${inWords(you)}.`,
      again && `This try, ${inWords(latest)}, was for practice.`,
    ];
  }
  if (played) return ["Your attempt was faster than a person can play, so it is not on the board."];
  return [
    day === today && "One deal for everyone. Your first attempt counts, and a draw is final.",
  ];
}

/** @param {Reply<"daily">} daily */
function attempt({ played }) {
  const name = nameField();
  async function play() {
    await name.save();
    await raceAtOnce({ daily: true });
  }
  const submit = played
    ? h("button", "button large", "Play again for practice")
    : h("button", "button primary large", "Play today's deal");
  return form("row start", play, !hasChosenName() && name.element, submit);
}

/** @param {Reply<"daily">} daily */
const pastDay = ({ day, seed, total }) =>
  h(
    "div",
    "row",
    seed && total > 0 && button("Race the best", () => raceAtOnce({ day }), "primary large"),
    seed && linkButton("Play alone", `play?seed=${encodeURIComponent(seed)}`, "large"),
    linkButton("Today's deal", "daily", "large"),
  );

/** @param {Reply<"daily">} daily */
function boardTable(daily) {
  if (!daily.total) {
    return h(
      "p",
      "empty",
      daily.day === daily.today ? "Nobody yet. Be the first." : "Nobody played.",
    );
  }
  /** @type {Column<Protocol.DailyRow>[]} */
  const columns = [
    ...PLACE_AND_PLAYER,
    RESULT,
    ["Moves", (row) => row.moves],
    ["Streak", (row) => row.streak, daily.open ? "optional" : ""],
  ];
  if (daily.open) columns.push(["Game", ({ match }) => h("a", { href: `m/${match}` }, "Replay")]);
  return scoreTable("The daily board", withOwnRow(daily), columns);
}

/** @param {Reply<"archive">} archive */
function dayList({ days }) {
  /** @param {Protocol.ArchivedDay} day */
  const line = ({ day, total, best }) =>
    h(
      "li",
      "",
      h(
        "div",
        "grow",
        h("a", { href: `daily?day=${day}` }, dayName(day)),
        h(
          "p",
          "muted",
          count(total, "player"),
          best && h("span", "", " · ", h("bdi", "", best.name), `, ${inWords(best)}`),
        ),
      ),
    );
  return days.length
    ? h("ul", "lines", ...days.map(line))
    : h("p", "muted", "Once a day is over, you can replay its games and race them as ghosts.");
}
