// /play: a game alone. `?seed=` chooses the deal; `?game=` and `?practice=` name a saved game.

import { useComputed, useSignal } from "@preact/signals";
import { effectUntil, useOpened, useOwned, usePolled, useWork } from "../base/lifetime";
import { randomKey } from "../base/storage";
import { server } from "../net/connection";
import { hinter } from "../play/hints";
import { Figure, PlayingScreen } from "../play/screen";
import { useTable } from "../play/stage";
import { CARDS_IN_GAME } from "../rules/cards";
import { normaliseSeed } from "../rules/deal";
import { clock } from "../text/format";
import { rich, t } from "../text/messages";
import { Button, Form } from "../ui/button";
import { celebrate } from "../ui/confetti";
import { Dialog, showDialog } from "../ui/dialog";
import { Field, Input } from "../ui/fields";
import { Unready } from "../ui/page";
import { go, setAddress, type Visit } from "../ui/router";
import { toast, toastError } from "../ui/toast";
import { addressOf, newGame, openGame, SoloGame } from "./game";
import { showGameList } from "./game-list";
import { Outcome } from "./outcome";
import { savedGames, tidyGames } from "./saved-games";

const DEAL_PATIENCE = 2000;

async function chooseGame(query: URLSearchParams) {
  const typed = query.get("seed");
  const seed = typed === null ? null : normaliseSeed(typed);
  if (seed === "") throw new Error(t("solo.emptySeed"));
  const id = query.get("game") || query.get("practice");
  const unsaved: SavedGame | undefined = history.state?.unsaved;
  const isWanted = (game: SavedGame) =>
    id || unsaved
      ? game.id === (unsaved?.id ?? id)
      : !game.over &&
        !!game.practice === query.has("practice") &&
        game.seed === (seed ?? game.seed);
  const saved = query.has("new") ? undefined : savedGames().find(isWanted);
  const known = saved ?? unsaved;
  const resumed = known && SoloGame.open(known);
  if (saved && resumed?.active) resumed.save();
  if (resumed) return resumed;
  if (saved) toast(t("solo.damaged"));
  else if (id) toast(t("solo.notSaved"));
  tidyGames();
  if (seed) return new SoloGame(newGame(seed));
  const patience = server.status === "offline" ? 0 : DEAL_PATIENCE;
  const dealt = await server.ask("deal", {}, patience).catch(() => {
    toast(t("solo.unproven"));
    return { seed: randomKey(), par: null };
  });
  return new SoloGame(newGame(dealt.seed, { par: dealt.par }));
}

const startOver = (seed?: string) =>
  go(`play?new${seed ? `&seed=${encodeURIComponent(seed)}` : ""}`, { replace: true });

const tryAgain = (game: SoloGame) => openGame(game.again(), { replace: true });

/** Keep the game true to other windows, and its address true to the game. */
function attend(game: SoloGame, signal: AbortSignal) {
  addEventListener("storage", () => game.catchUp(), { signal });
  addEventListener("pagehide", () => game.saveClock(), { signal });
  signal.addEventListener("abort", () => game.saveClock());
  const wasActive = game.active;
  effectUntil(signal, () => wasActive && game.won && queueMicrotask(celebrate));
  if (game.saved.par === null && game.goal === CARDS_IN_GAME)
    server.ask("deal", { seed: game.saved.seed }).then(
      ({ par }) => Object.assign(game.saved, { par }),
      () => {},
    );
}

function Address({ game }: { game: SoloGame }) {
  const { begun, saved } = game;
  // Before its first move, another window can open a game only by its seed.
  const bySeed = !begun && !saved.practice;
  const address = bySeed ? `play?seed=${encodeURIComponent(saved.seed)}` : addressOf(saved);
  useWork(() => setAddress(address, begun ? null : { unsaved: saved }), [address, begun]);
  return null;
}

function Time({ game }: { game: SoloGame }) {
  const time = usePolled(250, () => clock(game.tick()), [game]);
  return <Figure value={time} caption={t("play.figure.time")} />;
}

function NewGameDialog({ game }: { game: SoloGame }) {
  const seed = useSignal("");
  return (
    <Dialog title={t("solo.newGame")}>
      <Form onSubmit={() => startOver(seed.value.trim())}>
        <Field label={t("solo.new.seed")}>
          <Input text={seed} placeholder={t("solo.new.random")} maxLength={200} />
        </Field>
        <div class="row">
          <Button look="primary">{t("solo.new.deal")}</Button>
          <Button onPress={() => tryAgain(game)}>
            {game.saved.practice ? t("solo.restart.practice") : t("solo.restart.deal")}
          </Button>
          <Button onPress={showGameList}>{t("solo.games")}</Button>
        </div>
      </Form>
      <p class="muted">
        {rich(game.begun ? "solo.new.kept" : "solo.new.unplayed", {
          seed: <bdi class="code">{game.deal.seed}</bdi>,
        })}
      </p>
    </Dialog>
  );
}

function Solo({ game }: { game: SoloGame }) {
  const table = useTable(game);
  const hint = useOwned(() => hinter(table), [table]);
  const isOver = useComputed(() => !game.active).value;
  useWork((closed) => attend(game, closed), [game]);
  return (
    <>
      <Address game={game} />
      <PlayingScreen
        title={game.saved.practice ? t("solo.practice") : t("solo.title")}
        table={table}
        time={<Time game={game} />}
        tools={
          <>
            <Button icon="hint" onPress={() => void hint().catch(toastError)}>
              {t("play.hint")}
            </Button>
            <Button icon="plus" onPress={() => showDialog(<NewGameDialog game={game} />)}>
              {t("solo.new")}
            </Button>
          </>
        }
        cover={isOver && <Outcome game={game} onNew={startOver} onAgain={() => tryAgain(game)} />}
        onHint={() => hint().catch(toastError)}
        onResign={() => game.resign()}
      />
    </>
  );
}

export function SoloPage({ query }: Visit) {
  const { value: game, error } = useOpened(() => chooseGame(query), []);
  if (error) return <Unready error={error} />;
  return game ? <Solo game={game} /> : <main class="table felt" aria-busy="true" />;
}
