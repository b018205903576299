"""Reading and closing players' reports."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from clients.cli.commands.common.options import AsJson
from clients.cli.commands.common.output import one_line
from clients.cli.commands.common.stores import StoreOptions, fail_if_lost, takes_store_options
from clients.cli.commands.common.tables import utc
from clients.cli.commands.hosting.admin.common import Player, give_order, look_up

if TYPE_CHECKING:
    from race_server.admin.salvage import Losses
    from race_server.club.entries import Moderated
    from race_server.reports.report_log import Report, Reports
    from race_server.store import Store


@takes_store_options
def reports(
    where: StoreOptions,
    everything: Annotated[bool, typer.Option("--all", help="Closed ones too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the open reports, oldest first, with their evidence.

    The evidence is the player's name, and their last 20 chat lines that the
    reporter could read, even if a host has just deleted them. All that is
    filed about one player is one report until you close it, up to 200
    filings. Only an erasure changes a report.

    In JSON, a report has `player`, `name`, `match`, `lines`, `opened_at`,
    `closed_at`, a count of `reporters`, `erased` (null, or `at` and `by`)
    and `filings`. A filing has `at`, `reporter`, `reporter_name`, `reason`,
    `name` and `match`. Names, lines and reasons are players' own text, so
    escape them wherever you pass them on.
    """
    from race_server.admin.moderation.overview import all_reports, erasures

    async def read(
        store: "Store", _: int, lost: "Losses"
    ) -> "tuple[dict[str, Reports], dict[str, Moderated]]":
        found = await all_reports(store, lost)
        return found, await erasures(store, lost) if found else {}

    (found, erased), losses = look_up(where, read)
    listed = [
        (player, report, erased.get(player))
        for player, each in found.items()
        for report in each
        if everything or report.closed_at is None
    ]
    listed.sort(key=lambda row: row[1].filings[0].at)
    if as_json:
        typer.echo(json.dumps([report_as_json(*row) for row in listed]))
    elif listed:
        for row in listed:
            print_report(*row)
        typer.echo("\n`skippy admin player ID` shows more, and `skippy admin close ID` closes one.")
    else:
        typer.echo("Nobody has been reported." if everything else "No report is open.")
    fail_if_lost(losses)


@takes_store_options
def close(where: StoreOptions, player: Player) -> None:
    """Close the open report about a player. A later one opens another."""
    if closed := give_order(where, lambda by: by.close_report(player)):
        # Whole, since more may have been filed after the operator read it.
        print_report(player, closed)
    else:
        typer.echo(one_line(f"No report about {player} is open."))


def report_as_json(player: str, report: "Report", erasure: "Moderated | None") -> dict[str, Any]:
    filings = report.filings
    return {
        "player": player,
        "name": filings[-1].name,
        "match": next((filed.match for filed in reversed(filings) if filed.match), None),
        "lines": [line._asdict() for line in report.lines],
        "opened_at": filings[0].at,
        "closed_at": report.closed_at,
        "reporters": report.reporters,
        "erased": erasure and {"at": erasure.at, "by": erasure.by},
        "filings": [
            {
                name: getattr(filed, name)
                for name in ("at", "reporter", "reporter_name", "reason", "name", "match")
            }
            for filed in filings
        ],
    }


def print_report(player: str, report: "Report", erasure: "Moderated | None" = None) -> None:
    state = "open" if report.closed_at is None else f"closed {utc(report.closed_at)} UTC"
    by = "1 player" if report.reporters == 1 else f"{report.reporters} players"
    name = report.filings[-1].name
    typer.echo(f"\n{one_line(player)} {quoted(name)}, reported by {by}: {state}")
    for filed in report.filings:
        place = f"in {filed.match}" if filed.match else "outside a match"
        called = f" as {quoted(filed.name)}" * (filed.name != name)
        reason = f": {quoted(filed.reason)}" * bool(filed.reason)
        reporter = f"{filed.reporter} {quoted(filed.reporter_name)}"
        typer.echo(f"  {utc(filed.at)}  {place}{called}, by {reporter}{reason}")
    for line in report.lines:
        typer.echo(f"  {utc(line.at)}  said {quoted(line.text)}")
    if erasure:
        who = "erased themselves" if erasure.by == "player" else "was erased"
        typer.echo(f"  {utc(erasure.at)}  {who}. A ban still reaches their devices.")


def quoted(text: str) -> str:
    """A player's text, which then can't pass for the command's own words."""
    return json.dumps(one_line(text), ensure_ascii=False)
