// The front page. Racing friends comes first; other ways to play are panels under it.

import { cardRow } from "../board/art.js";
import { server } from "../net/connection.js";
import { openLobby, raceAtOnce } from "../race/create.js";
import { button, dialog, field, form, linkButton, panel, select } from "../ui/controls.js";
import { every, fill, h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { nameField } from "../ui/name.js";
import { showHelp, showPage } from "../ui/page.js";
import { BOT_LEVELS } from "../ui/players.js";
import { go } from "../ui/router.js";
import { recall, remember } from "../ui/storage.js";

const LIST_RACES_EVERY = 5000;

/** @param {Visit} visit */
export function show({ signal }) {
  const name = nameField();
  showPage(
    "",
    "home",
    hero(name),
    h("div", "ways", botPanel(name.save), alonePanel(), codePanel()),
    publicRaces(signal),
    h(
      "div",
      "row spread muted",
      h("p", "", "Skippy Solitaire was invented by Lillian Davies and Christa Baran."),
      h("a", { href: "replay" }, "Open a record file"),
    ),
  );
}

/** @param {ReturnType<typeof nameField>} name */
function hero(name) {
  async function raceFriends(settings = {}) {
    await name.save();
    await openLobby(settings);
  }
  function chooseDeal() {
    const seed = h("input", { required: true, maxlength: 200, placeholder: "Any word" });
    dialog(
      "Choose the deal",
      h("p", "muted", "The same seed always deals the same cards. Players see that you chose it."),
      form(
        "stack",
        () => raceFriends({ seed: seed.value }),
        field("Seed", seed),
        h("button", "button primary", "Open the lobby"),
      ),
    );
  }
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
      h(
        "div",
        "row",
        button("How to play", showHelp, "quiet"),
        button("Choose the deal", chooseDeal, "quiet"),
      ),
    ),
    cardRow("fan", ["TC", "JD", "QS", "KH", "AS"]),
  );
}

/** @param {() => Promise<void>} saveName */
function botPanel(saveName) {
  let level = recall("botLevel", 2);
  const levels = select(BOT_LEVELS, level, (chosen) => {
    level = chosen;
    remember("botLevel", level);
  });
  levels.ariaLabel = "The bot's level";
  async function race() {
    await saveName();
    await raceAtOnce({ bots: [level] });
  }
  return panel(
    "Nobody around?",
    h("p", "muted", "Bots play the same deal, and can't see the stock either."),
    h("div", "row joined", levels, button("Race a bot", race)),
  );
}

const alonePanel = () =>
  panel(
    "At your own pace",
    h("p", "muted", "A deal that can be won, with hints. Your game is kept if you leave."),
    linkButton("Play alone", "play"),
  );

function codePanel() {
  const code = h("input", {
    "aria-label": "Race code",
    placeholder: "K7QM3X",
    required: true,
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  async function join() {
    const [, page = "m", typed = code.value] = code.value.match(/\/([mc])\/(\w+)/) ?? [];
    const { match } = await server.ask("look", { match: typed.replace(/\s/g, "") });
    go(`${page}/${match}`);
  }
  return panel(
    "Got a code?",
    h("p", "muted", "Join a race, watch it, or see its replay."),
    form("row joined", join, code, h("button", "button", "Join")),
  );
}

/** @param {AbortSignal} signal */
function publicRaces(signal) {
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
      const none = h("li", "muted", "None right now. A host can list a race here from its lobby.");
      update(JSON.stringify(races), races.length ? races.map(raceLine) : [none]);
    } catch {
      update("offline", [
        h("li", "muted", "The server can't be reached. You can still play alone."),
      ]);
    }
  });
  return panel("Public races", list);
}

/** @param {Frame} race */
const raceLine = ({ match, phase, host_name, total, goal, locked }) =>
  h(
    "li",
    "",
    h(
      "div",
      "grow",
      h("div", "name-tag plain", h("bdi", "", host_name || match)),
      h(
        "p",
        "muted",
        `${phase === "lobby" ? "Waiting" : "Racing"} · ${count(total, "player")} · ${goal} cards`,
      ),
    ),
    !locked && linkButton(phase === "lobby" ? "Join" : "Join late", `m/${match}`),
    linkButton("Watch", `m/${match}?watch`),
  );
