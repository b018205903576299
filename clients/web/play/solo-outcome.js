// The result of a game alone, and the ways on from it.

import { server } from "../net/connection.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { againstPar, clock, count } from "../ui/format.js";
import { hasChosenName, nameField } from "../ui/name.js";
import { go } from "../ui/router.js";
import { practiceLabel } from "./solo-game.js";

/** @import { SoloGame } from "./solo-game.js" */

/** @type {(game: SoloGame, newGame: () => void, tryAgain: () => void) => HTMLElement} */
export function outcome(game, newGame, tryAgain) {
  const { id, seed, goal, steps, elapsed, par, practice } = game.saved;
  const played = game.moves > 0;
  const name = played && !practice && !hasChosenName() ? nameField() : null;
  async function keep() {
    await name?.save();
    // Part of a practice game was played by someone else, so it goes out as nobody's.
    const runs = [{ name: practice ? `Practice from move ${practice.moves}` : server.name, steps }];
    return (await server.ask("keep", { seed, goal, runs, key: id, own: !practice })).match;
  }
  const facts = [
    game.won ? clock(elapsed) : `${count(game.position.board.home, "card")} home`,
    count(game.moves, "move"),
    game.won && par && againstPar(game.moves, par),
  ];
  return h(
    "section",
    { class: "panel outcome", role: "status" },
    h("h2", "", game.won ? (practice ? "Won from there!" : "You won!") : "Game over"),
    h("p", "", facts.filter(Boolean).join(" · ")),
    practice && h("p", "muted", h("bdi", "", practiceLabel(practice))),
    name?.element,
    h(
      "div",
      "row",
      button("New game", newGame, "primary"),
      button("Try again", tryAgain),
      played && button("Review", async () => go(`m/${await keep()}?review`)),
      played && button("Race the replay", async () => go(`c/${await keep()}`)),
    ),
  );
}
