"""The `arena` command, for authors of strategies."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clients.cli.commands.common.options import AsJson, Server
from clients.cli.commands.common.output import WRONG_CALL, fail, one_line, progress_bar
from engine.game import NotationError, normalise_seed

if TYPE_CHECKING:
    from clients.cli.commands.arena.contest import Entrant
    from clients.cli.commands.arena.strategy import Strategy


def arena(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE.py...", help="Each defines choose(board): a Move, or None."),
    ] = None,
    deals: Annotated[int, typer.Option(min=1, max=100_000, help="How many deals each plays.")] = 20,
    bot: Annotated[
        list[int] | None,
        typer.Option(min=1, max=5, metavar="LEVEL", help="Add a built-in level; repeatable."),
    ] = None,
    seed: Annotated[str, typer.Option(help="The deals are SEED-1, SEED-2 and so on.")] = "arena",
    think: Annotated[float, typer.Option(min=0.01, max=3600, help="Seconds for one move.")] = 3,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Deals played at once; one a core unless given.")
    ] = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Show what strategies print, on standard error.")
    ] = False,
    as_json: AsJson = False,
    join: Annotated[
        str | None, typer.Option(metavar="LINK", help="Play one file in this live race instead.")
    ] = None,
    pace: Annotated[
        float, typer.Option(min=0, max=3600, help="With --join, seconds to wait before each move.")
    ] = 0,
    server: Server = None,
) -> None:
    """Play strategy files against each other and the bots, or in a live race."""
    from clients.cli.commands.arena.contest import Level
    from clients.cli.commands.arena.strategy import NotAStrategy, Strategy

    strategies = [Strategy(name, file, think, verbose) for file, name in _named(files or [])]
    entrants: list[Entrant] = [*strategies, *map(Level, dict.fromkeys(bot or []))]
    if join is not None and (len(strategies) != 1 or bot or as_json):
        fail("--join takes one file, and no --bot or --json", WRONG_CALL)
    if not entrants:
        fail("name a file that defines choose(board), or a --bot", WRONG_CALL)
    try:
        if join is not None:
            _race(strategies[0], join, server, pace)
        else:
            seeds = [f"{normalise_seed(seed)}-{number}" for number in range(1, deals + 1)]
            _compare(entrants, seeds, jobs or _cores(), as_json)
    except (NotAStrategy, NotationError) as error:
        fail(error)


def _named(files: Sequence[Path]) -> list[tuple[Path, str]]:
    """Each file once, called by its stem, or by its path where that is taken."""
    distinct = list(dict.fromkeys(files))
    taken = [*(file.stem for file in distinct), *(f"level {level}" for level in range(1, 6))]
    return [(file, file.stem if taken.count(file.stem) == 1 else str(file)) for file in distinct]


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def _compare(entrants: "Sequence[Entrant]", seeds: list[str], jobs: int, as_json: bool) -> None:
    import asyncio

    from clients.cli.commands.arena.contest import play_contest
    from clients.cli.commands.arena.report import print_report
    from clients.cli.commands.arena.scores import score_contest

    done, games = count(1), len(seeds) * len(entrants)
    with progress_bar("Playing") as show:
        rounds = asyncio.run(play_contest(entrants, seeds, jobs, lambda: show(next(done), games)))
    scores = score_contest([each.name for each in entrants], rounds)
    if as_json:
        typer.echo(json.dumps([asdict(score) for score in scores]))
    else:
        print_report(scores)


def _race(strategy: "Strategy", link: str, server: str | None, pace: float) -> None:
    import asyncio

    from clients.cli.commands.arena.live import race_live
    from clients.cli.commands.arena.strategy import Forfeit
    from clients.sdk import Link, SkippyError

    def say(text: str) -> None:
        typer.echo(one_line(text))

    try:
        asyncio.run(race_live(strategy, Link.parse(link, server), pace, say))
    except Forfeit as forfeit:
        fail(f"{strategy.file} {forfeit}")
    except SkippyError as error:
        fail(error)
