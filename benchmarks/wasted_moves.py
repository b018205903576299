"""What careless and honest play pay for wasted moves, and how they fare against a level 4 bot.

All three players make ten presses a second, with autoplay on. Run it with
`python -m benchmarks.wasted_moves`. It is seeded, so its figures are the same on any machine.
"""

from collections.abc import Callable, Iterator
from itertools import count
from random import Random
from statistics import median
from typing import NamedTuple

from benchmarks.simulated_race import as_steps, bot_game, raced
from engine.game import CARDS_IN_GAME, DRAW, Board, Move, deal
from engine.game.assists import autoplay, best_move, next_home
from engine.game.moves import CELLS, FOUNDATIONS, STOCK, TABLEAU, WASTE
from engine.race import Step, ranked

DEALS, PRESS_MS, MOST_PRESSES, RIVALS_LEVEL = 60, 100, 3000, 4
KEYS = (*TABLEAU, *CELLS, WASTE, STOCK)
_DEEPEST_DIG = 2

# Gives the move that the next press makes, if it makes any.
Press = Callable[[Board], Move | None]


def blind_roll(chance: Random) -> Press:
    """A hand that rolls along the keys, and misses every third or so."""
    keys = (KEYS[n % len(KEYS)] for n in count() if chance.random() < 0.7)
    return lambda board: best_move(board, next(keys))


def random_taps(chance: Random) -> Press:
    """Every tap is on a card that can move."""

    def press(board: Board) -> Move | None:
        moves = (best_move(board, key) for key in chance.sample(KEYS, len(KEYS)))
        return next(filter(None, moves), None)

    return press


def honest_play(_: Random) -> Press:
    """Sends cards home, digs for one that lies near the top, or else draws. It plans nothing."""
    seen: set[object] = set()

    def shape(board: Board) -> object:
        return *sorted(board.pile(x) for x in (*TABLEAU, *CELLS)), board.stock, board.home

    def press(board: Board) -> Move | None:
        seen.add(shape(board))
        wanted = set(next_home(board).values())

        def urgency(move: Move) -> tuple[int, int]:
            if move.target in FOUNDATIONS or move == DRAW:
                return (2 if move == DRAW else 0), 0
            pile = reversed(board.pile(move.source))
            depth = next((n for n, card in enumerate(pile) if card in wanted), CARDS_IN_GAME)
            if move.source in CELLS:
                return 1, 0
            tidies_waste = move.source == WASTE and move.target in TABLEAU
            is_useful = depth <= _DEEPEST_DIG or tidies_waste
            return (1 if is_useful else 3), depth + (move.target in CELLS)

        moves = sorted(filter(None, (best_move(board, key) for key in KEYS)), key=urgency)
        return next((move for move in moves if shape(board.play(move)) not in seen), None)

    return press


PLAYERS = {"blind roll": blind_roll, "random taps": random_taps, "honest": honest_play}


def game_of(seed: str, player: str) -> tuple[Step, ...]:
    dealt, press = deal(seed), PLAYERS[player](Random(seed))

    def line() -> Iterator[tuple[int, Move]]:
        board = dealt.board
        for number in range(1, MOST_PRESSES):
            if move := press(board):
                moves = [move, *autoplay(dealt.play(board, move))]
                board = dealt.play_all(board, moves)
                yield from ((number * PRESS_MS, each) for each in moves)
            elif board.won or player != "blind roll":
                return

    return as_steps(line())


class Tally(NamedTuple):
    """Of the games that reached the goal, `moves` has the moves, and `paid` counts penalties."""

    moves: list[int]
    paid: int
    first: int
    won: int


def tally(games: dict[str, tuple[Step, ...]], goal: int) -> Tally:
    """`games` are by seed. Each races the bot."""
    moves, paid, first, won = [], 0, 0, 0
    for seed, game in games.items():
        race = raced(seed, goal, {"player": game, "bot": bot_game(seed, RIVALS_LEVEL, "rival")})
        own, rival = race.seats.values()
        won += ranked(race)[0] is own
        if own.time is not None:
            moves.append(own.run.moves)
            paid += own.penalty > 0
            first += rival.time is None or own.time < rival.time
    return Tally(moves, paid, first, won)


def main() -> None:
    seeds = [f"wasted-{number}" for number in range(DEALS)]
    fields = {name: {seed: game_of(seed, name) for seed in seeds} for name in PLAYERS}
    for level in (1, 5):
        fields[f"bot of level {level}"] = {seed: bot_game(seed, level, "own") for seed in seeds}
    print("| Goal | Player | Finished | Median moves | Most | Paid | Finished first | Won |")
    print("|---" * 8 + "|")
    for goal in (26, CARDS_IN_GAME):
        for name, games in fields.items():
            moves, *counts = tally(games, goal)
            cells = goal, name, len(moves), f"{median(moves):.0f}", max(moves), *counts
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
