// /play: a game alone. `?seed=` chooses the deal; `?game=` and `?practice=` name a saved game.

import { randomKey } from "../base/storage.js";
import { every } from "../base/timers.js";
import { server } from "../net/connection.js";
import { showGameList } from "../play/game-list.js";
import { hinter } from "../play/hints.js";
import { savedGames } from "../play/saved-games.js";
import { showTable } from "../play/screen.js";
import { addressOf, adoptOldSaves, SoloGame } from "../play/solo-game.js";
import { outcome } from "../play/solo-outcome.js";
import { normaliseSeed } from "../rules/deal.js";
import { celebrate } from "../ui/confetti.js";
import { button, dialog, field, form, notify } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { clock } from "../ui/format.js";
import { go } from "../ui/router.js";

/** @param {Visit} visit */
export async function show({ query, signal }) {
  const game = await chooseGame(query);
  if (signal.aborted) return;
  let wasActive = game.active;
  if (wasActive) game.touch();
  const hint = () => askHint().catch(notify);
  const tryAgain = () => go(addressOf(game.again().saved), { replace: true });
  const offerNew = () => offerNewGame(game, tryAgain);
  const { table, time, cover } = showTable({
    title: game.saved.practice ? "Practice" : "Playing alone",
    signal,
    tools: [button("Hint", hint, "", "hint"), button("New", offerNew, "", "plus")],
    resign() {
      game.resign();
      table.onchange();
    },
    onchange() {
      // The address says what a reload should come back to.
      const address = addressOf(game.saved);
      if (!signal.aborted && !location.href.endsWith(address))
        history.replaceState(null, "", address);
      if (game.active) return;
      fill(cover, outcome(game, startOver, tryAgain));
      if (game.won && wasActive) celebrate();
      wasActive = false;
    },
  });
  const askHint = hinter(table);
  table.onhint = hint;
  table.start(game);
  every(250, signal, () => setText(time.value, clock(game.tick())));
  addEventListener("storage", () => game.catchUp() && table.start(game), { signal });
  addEventListener("pagehide", () => game.saveClock(), { signal });
  signal.addEventListener("abort", () => game.saveClock());
  if (game.saved.par === null && game.goal === 104) {
    const known = await server.ask("deal", { seed: game.saved.seed }).catch(() => null);
    game.saved.par = known?.par ?? null;
  }
}

/** @param {URLSearchParams} query */
async function chooseGame(query) {
  adoptOldSaves();
  const typed = query.get("seed");
  const seed = typed === null ? null : normaliseSeed(typed);
  const id = query.get("game") || query.get("practice");
  /** @param {SavedGame} game */
  const isWanted = (game) =>
    id
      ? game.id === id
      : !game.over &&
        !!game.practice === query.has("practice") &&
        game.seed === (seed ?? game.seed);
  const saved = query.has("new") ? undefined : savedGames().find(isWanted);
  const resumed = saved && SoloGame.open(saved);
  if (resumed) return resumed;
  if (saved) notify("that saved game is damaged, so here is a new one");
  else if (id) notify("that game is not saved in this browser, so here is a new one");
  if (seed) return SoloGame.begin(seed);
  const dealt = await server.ask("deal", {}, 2000).catch(() => {
    notify("the server can't be reached, so this deal is not proven winnable");
    return { seed: randomKey(), par: null };
  });
  return SoloGame.begin(dealt.seed, { par: dealt.par });
}

/** @param {string} [seed] */
const startOver = (seed) =>
  go(`play?new${seed ? `&seed=${encodeURIComponent(seed)}` : ""}`, { replace: true });

/** @type {(game: SoloGame, tryAgain: () => void) => void} */
function offerNewGame(game, tryAgain) {
  const seed = h("input", { placeholder: "Empty for a random deal", maxlength: 200 });
  const again = button(
    game.saved.practice ? "Restart this practice" : "Restart this deal",
    tryAgain,
  );
  const games = button("Your games", () => showGameList());
  dialog(
    "New game",
    form(
      "stack",
      () => startOver(seed.value.trim()),
      field("Seed", seed),
      h("div", "row", h("button", "button primary", "Deal"), again, games),
    ),
    h("p", "muted", "This game is kept. Its seed is ", h("bdi", "code", game.deal.seed)),
  );
}
