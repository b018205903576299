"""Commands on a match's record: `export` and `verify`."""

from typing import Annotated

import typer

from clients.cli.commands.matches import ServerOption, fetch_record, race_in_file
from clients.cli.commands.output import one_line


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
    from clients.cli.commands.tables import minutes, print_table

    table = race_in_file(file).table
    typer.echo(
        one_line(f"Match {table.match} is sound: its seed, moves and standings all agree.") + "\n"
    )
    print_table(
        {"Place": "right", "Player": "left", "Home": "right", "Moves": "right", "Result": "left"},
        (
            (
                row.place,
                row.name,
                row.home,
                row.moves,
                row.status.replace("_", " ") if row.time is None else minutes(row.time),
            )
            for row in (table.finish.standings if table.finish else ())
        ),
    )
