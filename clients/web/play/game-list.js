// The list of saved games, from which one is resumed, looked at again or deleted.

import { button, confirmThen, dialog, iconButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { clock } from "../ui/format.js";
import { forget, savedGames } from "./saved-games.js";
import { addressOf, adoptOldSaves, practiceLabel } from "./solo-game.js";

const SHOWN_AT_HOME = 3;

function playedGames() {
  adoptOldSaves();
  return savedGames().filter(({ steps }) => steps.length);
}

/**
 * Only a seed that somebody typed says anything about the deal.
 * @param {string} seed
 */
const dealName = (seed) =>
  /^[0-9a-f]{32}$/.test(seed) ? "A random deal" : `Seed ${[...seed].slice(0, 12).join("")}`;

/** @type {(game: SavedGame, changed: () => void) => HTMLElement} */
function gameLine(game, changed) {
  const { id, home, goal, over, elapsed, playedAt, seed, practice } = game;
  const state = home >= goal ? "Won" : `${home} of ${goal} home${over ? ", resigned" : ""}`;
  const when = new Date(playedAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const deal = practice ? practiceLabel(practice) : dealName(seed);
  const remove = () =>
    confirmThen("Delete this game?", `${state}, ${when}.`, "Delete", () => {
      forget(`game.${id}`);
      changed();
    });
  return h(
    "li",
    "",
    h(
      "div",
      "grow",
      h("b", "", `${state} · ${clock(elapsed)}`),
      h("p", "muted", h("bdi", "", deal), ` · ${when}`),
    ),
    h("a", { class: "button", href: addressOf(game) }, over ? "Result" : "Resume"),
    iconButton("Delete", remove, "close"),
  );
}

/** @param {() => void} [changed] */
export function showGameList(changed) {
  const list = h("ul", "lines");
  function draw() {
    const lines = playedGames().map((game) => gameLine(game, draw));
    fill(list, ...lines, !lines.length && h("li", "muted", "A game is kept from its first move."));
    changed?.();
  }
  draw();
  dialog("Your games", list);
}

/** The latest games, for the front page. It is hidden while there are none. */
export function latestGames() {
  const list = h("ul", "lines");
  const all = button("All games", () => showGameList(draw));
  const heading = h("div", "row spread", h("h2", "", "Your games"), all);
  const element = h("section", "panel", heading, list);
  function draw() {
    const games = playedGames();
    element.hidden = !games.length;
    fill(list, ...games.slice(0, SHOWN_AT_HOME).map((game) => gameLine(game, draw)));
  }
  draw();
  return element;
}
