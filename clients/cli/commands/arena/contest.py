"""Playing every entrant on the same deals, several deals at a time."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from clients.cli.commands.arena.strategy import Forfeit, NotAStrategy, Strategy
from engine.game import Deal, deal
from engine.solver import bot_line, solve
from race_server.solving.worker_process import WorkerProcess


class Level(NamedTuple):
    """A built-in bot."""

    level: int

    @property
    def name(self) -> str:
        return f"level {self.level}"


class Game(NamedTuple):
    """How one entrant did on one deal. `reason` says why it lost, and is None after a win."""

    home: int
    moves: int
    reason: str | None

    @property
    def won(self) -> bool:
        return self.reason is None


class Round(NamedTuple):
    """One deal, with a game for each entrant. There is no `par` unless somebody won."""

    seed: str
    par: int | None
    games: list[Game]


Entrant = Strategy | Level


async def play_contest(
    entrants: Sequence[Entrant], seeds: Sequence[str], jobs: int, game_over: Callable[[], None]
) -> list[Round]:
    """A round for each seed, in order. Raises `NotAStrategy` before any game is played."""
    # A file that does not load loses every deal, without the wait each time.
    unloadable = {each: await _why_not_loaded(each) for each in entrants}
    rounds: dict[str, Round] = {}

    async def play_rounds(waiting: Iterator[str]) -> None:
        solver = WorkerProcess(queue_limit=1, niceness=0)
        try:
            for seed in waiting:
                dealt, games = deal(seed), []
                for each in entrants:
                    if reason := unloadable[each]:
                        games.append(Game(dealt.board.home, 0, reason))
                    elif isinstance(each, Level):
                        games.append(await _play_level(each, dealt, solver))
                    else:
                        games.append(await _play_strategy(each, dealt))
                    game_over()
                line = (await solver.run(solve, dealt)).moves if any(g.won for g in games) else ()
                rounds[seed] = Round(seed, len(line) or None, games)
        finally:
            await solver.close()

    waiting = iter(seeds)
    async with asyncio.TaskGroup() as group:
        for _ in range(min(jobs, len(seeds))):
            group.create_task(play_rounds(waiting))
    return [rounds[seed] for seed in seeds]


async def _why_not_loaded(entrant: Entrant) -> str | None:
    try:
        if isinstance(entrant, Strategy):
            async with entrant.playing():
                pass
    except Forfeit as forfeit:
        return str(forfeit)
    return None


async def _play_strategy(strategy: Strategy, dealt: Deal) -> Game:
    board, moves = dealt.board, 0
    try:
        async with strategy.playing() as player:
            while not board.won:
                board = dealt.play(board, await player.choose(board))
                moves += 1
    except (Forfeit, NotAStrategy) as error:  # a file can be edited while it plays
        return Game(board.home, moves, str(error))
    return Game(board.home, moves, None)


async def _play_level(bot: Level, dealt: Deal, solver: WorkerProcess) -> Game:
    line = await solver.run(bot_line, dealt, bot.level, dealt.seed)
    board = dealt.play_all(dealt.board, (move for _, move in line))
    return Game(board.home, len(line), None if board.won else "gave up")
