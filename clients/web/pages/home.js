// The front page. Racing friends comes first; other ways to play are panels under it.

import { recall, remember } from "../base/storage.js";
import { every } from "../base/timers.js";
import { codeBox } from "../club/code-box.js";
import { bestRace, featuredLine } from "../club/featured-race.js";
import { recentParties } from "../club/parties.js";
import { server } from "../net/connection.js";
import { lessonButton, lessonOffer } from "../play/lesson-offer.js";
import { openLobby, raceAtOnce } from "../race/create.js";
import { cardRow } from "../ui/card-art.js";
import { button, form, linkButton, notify, panel } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { count, explain } from "../ui/format.js";
import { nameField } from "../ui/name.js";
import { showPage } from "../ui/page.js";
import { botLevelMenu } from "../ui/players.js";
import { go } from "../ui/router.js";

const LIST_RACES_EVERY = 5000;
const SPRINT_GOAL = 26;

/** @param {Visit} visit */
export function show({ signal }) {
  // Most visitors go there next.
  import("../race/lobby.js").catch(() => {});
  const name = nameField();
  // Whichever way the player leaves this page, it is under the name that they typed.
  name.element.addEventListener("change", () => name.save().catch(notify));
  const bots = botRaces(name.save);
  showPage(
    "",
    "home",
    unfinishedRace(),
    lessonOffer(signal),
    hero(name, bots.sprint, signal),
    ownTournaments(signal),
    recentParties(signal),
    h("div", "ways", codeBox(), bots.panel, alonePanel()),
    savedGamesPanel(),
    publicRaces(signal, name.save),
    h(
      "div",
      "row spread muted",
      h("p", "", "Skippy Solitaire was invented by Lillian Davies and Christa Baran."),
      h("a", { href: "replay" }, "Open a record file"),
    ),
  );
}

/** Loaded apart, so that someone who came for a race doesn't wait for it. */
function savedGamesPanel() {
  const place = h("div", { hidden: true });
  import("../play/game-list.js").then(
    ({ latestGames }) => place.replaceWith(latestGames()),
    () => {},
  );
  return place;
}

/** @param {AbortSignal} signal */
function ownTournaments(signal) {
  const place = h("div", { hidden: true });
  /** @param {Reply<"tournaments">} reply */
  async function list({ tournaments }) {
    if (!tournaments.length) return;
    const { tournamentCards } = await import("../tournament/own.js");
    place.replaceWith(tournamentCards(tournaments, signal));
  }
  server
    .ask("tournaments", {})
    .then(list)
    .catch(() => {});
  return place;
}

/** The way back, for a player who left the page in mid-race. */
function unfinishedRace() {
  const element = h("div", { class: "offer", role: "status" });
  const match = recall("race", "");
  /** @param {MatchState} state */
  function offer({ phase, seated, players }) {
    const you = players.find(({ player }) => player === server.player);
    if (phase === "finished" || !seated || (you && you.status !== "racing")) return forget();
    const back = linkButton("Back to the race", `m/${match}`, "primary");
    fill(element, h("p", "grow", "Your clock is still running."), back);
  }
  const forget = () => remember("race", "");
  if (match) server.ask("look", { match }).then(offer, (error) => error.passing || forget());
  return element;
}

/** @type {(name: ReturnType<typeof nameField>, sprint: HTMLElement, signal: AbortSignal) => HTMLElement} */
function hero(name, sprint, signal) {
  /** @param {Fields<"create">} settings */
  async function raceFriends(settings = {}) {
    await name.save();
    await openLobby(settings);
  }
  const custom = () => import("../race/custom.js");
  const hold = async () => (await import("../tournament/create.js")).holdTournament(name.save);
  return h(
    "section",
    "hero felt",
    h(
      "div",
      "stack",
      h("h1", "", "Same cards.", h("br"), "First home wins."),
      h("p", "", "Race your friends at Skippy Solitaire. Send one link: no signup, no install."),
      form(
        "row start",
        () => raceFriends(),
        name.element,
        h("button", "button primary large", "Race friends"),
      ),
      sprint,
      h(
        "div",
        "row",
        lessonButton(signal, "quiet"),
        button("Play a series", async () => (await custom()).chooseSeries(raceFriends), "quiet"),
        button("Choose the deal", async () => (await custom()).chooseDeal(raceFriends), "quiet"),
        button("Hold a tournament", hold, "quiet"),
      ),
    ),
    cardRow("fan", ["TC", "JD", "QS", "KH", "AS"]),
  );
}

/**
 * The two ways to race a bot. Both use the level that is chosen in the panel.
 * @param {() => Promise<void>} saveName
 */
function botRaces(saveName) {
  const { element: levels, level } = botLevelMenu(recall("botLevel", 2));
  levels.onchange = () => remember("botLevel", level());
  /** @param {Fields<"create">} settings */
  async function race(settings = {}) {
    await saveName();
    await raceAtOnce({ bots: [level()], ...settings });
  }
  return {
    sprint: button(
      `Try a sprint: a bot, ${SPRINT_GOAL} cards`,
      () => race({ goal: SPRINT_GOAL }),
      "sprint",
    ),
    panel: panel(
      "Nobody around?",
      h("p", "muted", "Bots play the same deal, and can't see the stock either."),
      h(
        "div",
        "row joined",
        levels,
        button("Race a bot", () => race()),
      ),
    ),
  };
}

const alonePanel = () =>
  panel(
    "On your own",
    h("p", "muted", "A winnable deal with hints, or the one that everyone plays today."),
    h(
      "div",
      "row joined",
      linkButton("Play alone", "play", "grow"),
      linkButton("Daily deal", "daily", "grow"),
    ),
  );

/** @type {(signal: AbortSignal, saveName: () => Promise<void>) => HTMLElement} */
function publicRaces(signal, saveName) {
  const list = h("ul", "lines", h("li", "muted", "Looking…"));
  let listed = "";
  /** @type {(key: string, lines: Child[]) => void} */
  function update(key, lines) {
    if (key !== listed) fill(list, ...lines);
    listed = key;
  }
  every(LIST_RACES_EVERY, signal, async () => {
    if (document.hidden && listed) return;
    try {
      const { races } = await server.ask("races", {}, LIST_RACES_EVERY / 2);
      const none = h(
        "li",
        "muted",
        "None right now. Quick race pairs you with the next who comes.",
      );
      const best = await bestRace(races);
      const others = races.filter(({ match }) => match !== best?.match).map(raceLine);
      const lines = races.length ? [best && featuredLine(best), ...others] : [none];
      update(JSON.stringify([races, best]), lines);
    } catch (error) {
      update("offline", [h("li", "muted", `${explain(error)}. You can still play alone.`)]);
    }
  });
  const quick = button("Quick race", () => saveName().then(() => go("quick")));
  return h(
    "section",
    "panel public",
    h("div", "row spread", h("h2", "", "Public races"), quick),
    list,
  );
}

/** @param {Protocol.PublicRace} race */
const raceLine = ({ match, phase, host_name, total, goal, locked }) =>
  h(
    "li",
    "",
    h(
      "div",
      "grow",
      h("div", "name-tag plain", h("bdi", "", host_name || "Quick race")),
      h(
        "p",
        "muted",
        `${phase === "lobby" ? "Waiting" : "Racing"} · ${count(total, "player")} · ${goal} cards`,
      ),
    ),
    !locked && linkButton(phase === "lobby" ? "Join" : "Join late", `m/${match}`),
    linkButton("Watch", `m/${match}?watch`),
  );
