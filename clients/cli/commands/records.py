"""Commands on a match's record: `export` and `verify`."""

from typing import Annotated

import typer

from clients.cli.commands.matches import ServerOption, fetch_record, race_in_file
from clients.cli.commands.output import one_line
from clients.cli.commands.tables import print_table, result
from clients.cli.names import distinct_names


def export(
    link: Annotated[str, typer.Argument(metavar="LINK", help="A finished match's link or code.")],
    server: ServerOption = None,
) -> None:
    """Print a finished match's record, as JSON Lines."""
    typer.echo(fetch_record(link, server), nl=False)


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
