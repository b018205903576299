// /play: a game alone. `?seed=` chooses the deal, and `?practice` goes on from a replay.

import { randomKey } from "../base/storage.js";
import { every } from "../base/timers.js";
import { server } from "../net/connection.js";
import { hinter } from "../play/hints.js";
import { showTable } from "../play/screen.js";
import { newGame, SoloGame } from "../play/solo-game.js";
import { normaliseSeed } from "../rules/deal.js";
import { celebrate } from "../ui/confetti.js";
import { button, dialog, field, form, notify } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { againstPar, clock, count } from "../ui/format.js";
import { go } from "../ui/router.js";

/** @param {Visit} visit */
export async function show({ query, signal }) {
  const game = await chooseGame(query);
  if (signal.aborted) return;
  game.save();
  const hint = () => askHint().catch(notify);
  const { table, time, cover } = showTable({
    title: game.slot === "practice" ? "Practice" : "Playing alone",
    signal,
    tools: [button("Hint", hint, "", "hint"), button("New", () => offerNewGame(game), "", "plus")],
    resign() {
      game.resign();
      table.onchange();
    },
    onchange() {
      if (game.active) return;
      fill(cover, outcome(game));
      if (game.won) celebrate();
    },
  });
  const askHint = hinter(table);
  table.onhint = hint;
  table.start(game);
  every(250, signal, () => setText(time.value, clock(game.tick())));
  addEventListener("pagehide", () => game.save(), { signal });
  signal.addEventListener("abort", () => game.save());
  if (game.saved.par === null && game.goal === 104) {
    const known = await server.ask("deal", { seed: game.saved.seed }).catch(() => null);
    game.saved.par = known?.par ?? null;
  }
}

/** @param {URLSearchParams} query */
async function chooseGame(query) {
  const practice = query.has("practice") && SoloGame.load("practice");
  if (practice) return practice;
  const typed = query.get("seed");
  const seed = typed === null ? null : normaliseSeed(typed);
  const saved = query.has("new") ? null : SoloGame.load("solo");
  history.replaceState(null, "", "play");
  if (saved?.active && (seed ?? saved.deal.seed) === saved.deal.seed) return saved;
  if (seed) return new SoloGame("solo", newGame(seed));
  const dealt = await server.ask("deal", {}, 2000).catch(() => {
    notify("the server can't be reached, so this deal is not proven winnable");
    return { seed: randomKey(), par: null };
  });
  return new SoloGame("solo", newGame(dealt.seed, { par: dealt.par }));
}

/** @param {string} [seed] */
const startOver = (seed) =>
  go(`play?new${seed ? `&seed=${encodeURIComponent(seed)}` : ""}`, { replace: true });

/** @param {SoloGame} game */
function offerNewGame(game) {
  const seed = h("input", { placeholder: "Empty for a random deal", maxlength: 200 });
  const again = button("Restart this deal", () => startOver(game.deal.seed));
  dialog(
    "New game",
    form(
      "stack",
      () => startOver(seed.value.trim()),
      field("Seed", seed),
      h("div", "row", h("button", "button primary", "Deal"), again),
    ),
    h("p", "muted", "This deal's seed is ", h("bdi", "code", game.deal.seed)),
  );
}

/** @param {SoloGame} game */
function outcome(game) {
  const { id, seed, goal, steps, elapsed, par } = game.saved;
  const runs = [{ name: server.name, steps }];
  const keep = async () => (await server.ask("keep", { seed, goal, runs, key: id })).match;
  const facts = [
    game.won ? clock(elapsed) : `${count(game.position.board.home, "card")} home`,
    count(game.moves, "move"),
    game.won && par && againstPar(game.moves, par),
  ];
  return h(
    "section",
    { class: "panel outcome", role: "status" },
    h("h2", "", game.won ? "You won!" : "Game over"),
    h("p", "", facts.filter(Boolean).join(" · ")),
    h(
      "div",
      "row",
      button("New game", () => startOver(), "primary"),
      button("Try again", () => startOver(seed)),
      button("Review", async () => go(`m/${await keep()}?review`)),
      button("Race this", async () => go(`c/${await keep()}`)),
    ),
  );
}
