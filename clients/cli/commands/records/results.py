"""`skippy results`: the standings of a match, a series, a party, a tournament or a whole store."""

import json
from enum import StrEnum
from types import SimpleNamespace
from typing import TYPE_CHECKING, Annotated

import typer

from clients.cli.commands.common.asking import ask_server
from clients.cli.commands.common.matches import parsed_link
from clients.cli.commands.common.options import Profile, Server
from clients.cli.commands.common.output import WRONG_CALL, complain, fail, write_data
from clients.cli.commands.common.stopping import run_stoppably
from clients.cli.commands.common.stores import StoreOptions, fail_if_lost, takes_store_options
from clients.cli.commands.common.tables import (
    Columns,
    minutes,
    print_outcome,
    print_table,
    timed,
    utc,
)
from clients.cli.names import labelled_names, tagged, team_letter

if TYPE_CHECKING:
    from clients.sdk import Client, Link
    from race_server.protocol.results import ResultTable

_RACES_SHOWN = 4


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


@takes_store_options
def results(
    where: StoreOptions,
    link: Annotated[str | None, typer.Argument(metavar="LINK", help="A link or a code.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every result in a store, instead of a link.")
    ] = False,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="What to print.")
    ] = Format.TABLE,
    server: Server = None,
    profile: Profile = None,
) -> None:
    """Print the standings of a match, a series, a party or a tournament, or of all matches."""
    if everything == (link is not None):
        fail("give either a LINK or --all (see skippy results --help)", WRONG_CALL)
    if link is None:
        _print_all(where, format)
        return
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


def _print_all(where: StoreOptions, format: Format) -> None:
    from race_server.admin.moderation.overview import stored_entries
    from race_server.admin.result_rows import ResultRow, result_rows
    from race_server.admin.salvage import Losses
    from race_server.club.entries import Result
    from race_server.support.spreadsheet import csv_header, csv_rows

    async def read() -> list[Result]:
        async with where.opened(read_only=True) as store:
            return [x for x in await stored_entries(store, losses) if isinstance(x, Result)]

    losses = Losses()
    found = sorted(run_stoppably(read(), "stopped before the end"), key=lambda result: result.at)
    rows = (row for result in found if not result.void for row in result_rows(result))
    if format is Format.CSV:
        write_data(csv_header(ResultRow._fields) + csv_rows(ResultRow._fields, rows))
    elif format is Format.JSON:
        write_data(json.dumps([row._asdict() for row in rows]) + "\n")
    else:
        titles = "Match", "Started (UTC)", "Kind", "Place", "Name", "Home", "Result"
        lines = (
            (
                x.match,
                utc(x.at),
                x.match_kind + ", ranked" * x.ranked,
                x.place,
                tagged(x.name, x.player),
                f"{x.home}/{x.goal}",
                x.result if x.time is None else timed(x.time, x.penalty),
            )
            for x in rows
        )
        print_table(dict.fromkeys(titles, "left"), lines, for_copying=True)
    if voided := sum(result.void for result in found):
        complain(f"left out {voided:,} voided match{'es' * (voided != 1)}")
    fail_if_lost(losses)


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
    races = [name for name in table.columns if name.startswith("race_")]
    hidden = ("player", "kind", "status", "ended", *races[:-_RACES_SHOWN])
    hidden += ("match_kind", "match_goal", "ranked")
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
