"""`skippy verify`: checks a match's record."""

from typing import Annotated

import typer

from clients.cli.commands.common.matches import race_in_file
from clients.cli.commands.common.output import one_line
from clients.cli.commands.common.tables import print_table, result
from clients.cli.names import distinct_names


def verify(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A record; - is standard input.")],
) -> None:
    """Check a record's seed, moves and standings, offline."""
    table = race_in_file(file).table
    typer.echo(one_line(f"Match {table.match} is sound: its seed, moves and standings all agree."))
    standings = table.finish.standings if table.finish else ()
    names = distinct_names(standings)
    print_table(
        {"#": "right", "Player": "left", "Result": "left", "Home": "right", "Moves": "right"},
        ((row.place, names[row.player], result(row), row.home, row.moves) for row in standings),
    )
