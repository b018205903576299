"""Commands on one deal: `deal`, `check` and `solve`."""

import json
import sys
from itertools import zip_longest
from typing import Annotated

import typer

from clients.cli.commands.common.files import file_label, read_text
from clients.cli.commands.common.options import AsJson
from clients.cli.commands.common.output import fail, progress_bar
from engine import game
from engine.game import CARDS_IN_GAME, Board, Deal, IllegalMove, NotationError
from engine.game.moves import CELLS, FOUNDATIONS, TABLEAU, WASTE

Seed = Annotated[
    str, typer.Argument(metavar="SEED", help="Any text; the same seed gives the same cards.")
]


def deal(seed: Seed, as_json: AsJson = False) -> None:
    """Print the opening board of a seed."""
    board = _dealt(seed).board
    typer.echo(json.dumps(board.to_json()) if as_json else board_text(board))


def check(
    seed: Seed,
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Moves such as t3-t7; - is standard input.")
    ],
    as_json: AsJson = False,
) -> None:
    """Play a file of moves on a seed's deal, and print where they lead.

    With --json it prints won, home, board and the legal moves.
    """
    try:
        board = game.play_text(_dealt(seed), read_text(file))
    except (IllegalMove, NotationError) as error:
        fail(f"{file_label(file)}: {error}")
    legal = [str(move) for move in board.legal_moves()]
    if as_json:
        result = {"won": board.won, "home": board.home, "board": board.to_json(), "legal": legal}
        typer.echo(json.dumps(result))
    elif board.won:
        typer.echo(f"Won: all {CARDS_IN_GAME} cards are home.")
    else:
        typer.echo(f"{board_text(board)}\n\nLegal moves: {' '.join(legal) or 'none'}")


def solve(
    seed: Seed,
    effort: Annotated[
        int, typer.Option(min=1, max=1000, help="Look this many times as long for a shorter line.")
    ] = 1,
) -> None:
    """Print a winning line for a seed, a move a line.

    If it finds no win, it says whether the deal is proven lost, and exits with
    1.
    """
    from engine import solver

    dealt = _dealt(seed)
    with progress_bar("Searching") as progress:
        solution = solver.solve(dealt, effort=effort, progress=progress)
    if solution.outcome == "lost":
        fail("this deal can't be won: every position was searched")
    if solution.outcome == "unknown":
        fail(f"no win found in {solution.nodes:,} positions: try a higher --effort")
    typer.echo("\n".join(map(str, solution.moves)))
    if sys.stderr.isatty():
        typer.echo(f"Won in {len(solution.moves)} moves.", err=True)


def board_text(board: Board) -> str:
    """A board in plain columns, each under the name of its place."""

    def row(texts: tuple[str, ...]) -> str:
        return "".join(f"{text:<4}" for text in texts).rstrip()

    upper = (*FOUNDATIONS, "", *CELLS, "", WASTE)
    return "\n".join(
        [
            f"Base rank {board.base}, top rank {board.top_rank}. "
            f"{board.home} of {CARDS_IN_GAME} home, {board.stock} in the stock.",
            "",
            row(upper),
            row(tuple(place and (board.top(place) or "--") for place in upper)),
            "",
            row(TABLEAU),
            *map(row, zip_longest(*map(board.pile, TABLEAU), fillvalue="")),
        ]
    )


def _dealt(seed: str) -> Deal:
    try:
        return game.deal(seed)
    except NotationError as error:
        fail(error)
