"""`skippy verify`: checks a match's record."""

from typing import TYPE_CHECKING, Annotated

import typer

from clients.cli.commands.common.matches import race_in_file
from clients.cli.commands.common.output import one_line
from clients.cli.commands.common.tables import print_outcome, print_table, timed
from clients.cli.names import labelled_names

if TYPE_CHECKING:
    from engine.race import Standing


def verify(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A record; - is standard input.")],
) -> None:
    """Check a record's seed, moves and standings, offline."""
    from engine.race import outcome

    race = race_in_file(file)
    info, told = race.info, outcome(race)
    typer.echo(one_line(f"Match {info.match} is sound: its seed, moves and standings all agree."))
    names = labelled_names([seat.who for seat in race.seats.values()])

    def result(row: "Standing") -> str:
        text = told.results[row.player].text
        return text[0].lower() + text[1:] if row.time is None else timed(row.time, row.penalty)

    def home(row: "Standing") -> str:
        return f"{row.home} of {row.goal}" if row.goal else str(row.home)

    print_table(
        {"#": "right", "Player": "left", "Result": "left", "Home": "right", "Moves": "right"},
        (
            (row.place, names[row.player], result(row), home(row), row.moves)
            for row in (info.finish.standings if info.finish else ())
        ),
    )
    print_outcome(told)
