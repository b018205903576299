// The list of saved games, from which one is resumed, looked at again or deleted.

import { clock, dateAndTime, facts } from "../text/format";
import { isolate, t } from "../text/messages";
import { Button, IconButton, LinkButton } from "../ui/button";
import { askFirst, Dialog, showDialog } from "../ui/dialog";
import { Panel } from "../ui/panels";
import { addressOf } from "./game";
import { deleteGame, savedGames } from "./saved-games";

const SHOWN_AT_HOME = 3;

const playedGames = () => savedGames().filter(({ steps }) => steps.length);

export const practiceLabel = ({ name, moves }: Practice) =>
  name
    ? t("solo.practice.fromGameOf", { moves, name: isolate(name) })
    : t("solo.practice.from", { moves });

/** Only a seed that somebody typed says anything about the deal. */
const dealName = (seed: string) =>
  /^[0-9a-f]{32}$/.test(seed)
    ? t("solo.deal.random")
    : t("solo.deal.seed", { seed: isolate([...seed].slice(0, 12).join("")) });

function GameLine({ game }: { game: SavedGame }) {
  const { id, home, goal, over, elapsed, playedAt, seed, practice } = game;
  const unwon = t(over ? "solo.state.resigned" : "solo.state.open", { home, goal });
  const state = home >= goal ? t("solo.state.won") : unwon;
  const when = dateAndTime(playedAt);
  const remove = () =>
    askFirst({
      title: t("solo.delete.title"),
      text: t("solo.delete.text", { state, when }),
      agree: t("solo.delete"),
      action: () => deleteGame(id),
    });
  return (
    <li>
      <div class="grow two-lines">
        <b>{facts(state, clock(elapsed))}</b>
        <p class="muted">{facts(practice ? practiceLabel(practice) : dealName(seed), when)}</p>
      </div>
      <LinkButton href={addressOf(game)}>{over ? t("solo.result") : t("solo.resume")}</LinkButton>
      <IconButton icon="close" onPress={remove}>
        {t("solo.delete")}
      </IconButton>
    </li>
  );
}

const GameLines = ({ games }: { games: SavedGame[] }) => (
  <ul class="lines">
    {games.map((game) => (
      <GameLine key={game.id} game={game} />
    ))}
    {!games.length && <li class="muted">{t("solo.games.none")}</li>}
  </ul>
);

const AllGames = () => (
  <Dialog title={t("solo.games")}>
    <GameLines games={playedGames()} />
  </Dialog>
);

export const showGameList = () => showDialog(<AllGames />);

/** For the front page. It is not there while there are none. */
export function LatestGames() {
  const games = playedGames();
  if (!games.length) return null;
  const all = <Button onPress={showGameList}>{t("solo.games.all")}</Button>;
  return (
    <Panel title={t("solo.games")} look="listing" tool={all}>
      <GameLines games={games.slice(0, SHOWN_AT_HOME)} />
    </Panel>
  );
}
