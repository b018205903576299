"""`skippy results`: the standings of a match, a series, a party or a tournament."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from clients.cli.commands.common.asking import ask_server
from clients.cli.commands.common.matches import parsed_link
from clients.cli.commands.common.options import Profile, Server
from clients.cli.commands.common.output import fail, write_data
from clients.cli.commands.common.tables import Columns, minutes, print_outcome, print_table

if TYPE_CHECKING:
    from clients.sdk import Client, Link
    from race_server.protocol.results import ResultTable

_RACES_SHOWN = 4


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def results(
    link: Annotated[str, typer.Argument(metavar="LINK", help="A link or a code.")],
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="What to print.")
    ] = Format.TABLE,
    server: Server = None,
    profile: Profile = None,
) -> None:
    """Print the standings of a match, a series, a party or a tournament."""
    import json

    table = fetch_results(parsed_link(link, server), profile, csv=format is Format.CSV)
    if isinstance(table.csv, str):
        write_data(table.csv)
    elif format is Format.JSON:
        write_data(json.dumps(table.standings) + "\n")
    elif table.standings:
        _print(table)
    else:
        typer.echo(f"The {table.kind} {table.code} has no standings to show.")
    if format is Format.TABLE and table.outcome:
        print_outcome(table.outcome)


def fetch_results(link: "Link", profile: str | None, *, csv: bool = False) -> "ResultTable":
    """Asks as a stranger, and as the player only where a party is closed to strangers."""
    import asyncio

    from clients.sdk import Client, Refused, SkippyError
    from clients.sdk.frames import ask
    from race_server.protocol.results import Results

    async def question(client: "Client") -> "ResultTable":
        return await ask(client, Results(link.code, link.series, csv))

    async def as_stranger() -> "ResultTable":
        async with Client(link.server) as client:
            return await question(client)

    try:
        return asyncio.run(as_stranger())
    except SkippyError as error:
        if not (isinstance(error, Refused) and error.code == "forbidden"):
            fail(error)
    return ask_server(link.server, profile, question)


def _print(table: "ResultTable") -> None:
    from types import SimpleNamespace

    from clients.cli.names import labelled_names, team_letter

    races = [name for name in table.columns if name.startswith("race_")]
    hidden = ("player", "kind", "status", "ended", *races[:-_RACES_SHOWN])
    # These two tell something only in a race that had handicaps or penalties.
    hidden += ("goal",) * (len({row.get("goal") for row in table.standings}) == 1)
    hidden += ("penalty",) * (not any(row.get("penalty") for row in table.standings))
    shown = [name for name in table.columns if name not in hidden]
    names = labelled_names([SimpleNamespace(**row) for row in table.standings])

    def cell(row: dict[str, int | str | None], column: str) -> object:
        value = row[column]
        if column == "name":
            return names[str(row["player"])]
        if column == "team" and isinstance(value, int):
            return team_letter(value)
        if column in ("time", "penalty") and isinstance(value, int):
            return minutes(value)
        return "" if value is None else value

    columns: Columns = {
        name.replace("_", " ").capitalize(): "left" if name in ("name", "result") else "right"
        for name in shown
    }
    print_table(columns, ([cell(row, column) for column in shown] for row in table.standings))
