// The result of a game alone, and the ways on from it.

import { useOwned } from "../base/lifetime";
import { server } from "../net/connection";
import { clock, facts } from "../text/format";
import { t } from "../text/messages";
import { Button } from "../ui/button";
import { hasChosenName, NameField, saveName } from "../ui/own-name";
import { go } from "../ui/router";
import type { SoloGame } from "./game";
import { practiceLabel } from "./game-list";

interface OutcomeProps {
  game: SoloGame;
  onNew: () => void;
  onAgain: () => void;
}

function againstPar(moves: number, par: number) {
  const side = ["under", "level", "over"][Math.sign(moves - par) + 1];
  return t("solo.againstPar", { side, moves: Math.abs(moves - par) });
}

export function Outcome({ game, onNew, onAgain }: OutcomeProps) {
  const { won, moves } = game;
  const { id, seed, goal, steps, elapsed, par, practice } = game.saved;
  const asksName = useOwned(() => !practice && !hasChosenName(), []);
  // A review and a challenge are the server's work.
  const canKeep = moves > 0 && server.status !== "offline";

  async function keep() {
    if (asksName) await saveName();
    // Part of a practice game was played by someone else, so it goes out as nobody's.
    const name = practice ? t("solo.practice.from", { moves: practice.moves }) : server.name;
    const runs = [{ name, steps }];
    return (await server.ask("keep", { seed, goal, runs, key: id, own: !practice })).match;
  }

  return (
    <section class="panel outcome" role="status">
      <h2>{won ? t(practice ? "solo.won.practice" : "solo.won") : t("solo.over")}</h2>
      <p>
        {facts(
          won ? clock(elapsed) : t("solo.cardsHome", { count: game.position.board.home }),
          t("solo.moves", { count: moves }),
          won && !!par && againstPar(moves, par),
        )}
      </p>
      {practice && <p class="muted">{practiceLabel(practice)}</p>}
      {canKeep && asksName && <NameField />}
      <div class="row">
        <Button look="primary" onPress={onNew}>
          {t("solo.newGame")}
        </Button>
        <Button onPress={onAgain}>{t("solo.tryAgain")}</Button>
        {canKeep && (
          <>
            <Button onPress={async () => go(`m/${await keep()}?review`)}>{t("solo.review")}</Button>
            <Button onPress={async () => go(`c/${await keep()}`)}>{t("solo.challenge")}</Button>
          </>
        )}
      </div>
    </section>
  );
}
