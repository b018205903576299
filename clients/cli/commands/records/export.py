"""`skippy export`: finished matches as records or as a table of moves, from a link or a store."""

from contextlib import AbstractAsyncContextManager, suppress
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clients.cli.commands.common.matches import parsed_link, verified
from clients.cli.commands.common.options import Profile, Server
from clients.cli.commands.common.output import WRONG_CALL, complain, fail, progress_bar, write_data
from clients.cli.commands.common.stopping import run_stoppably
from clients.cli.commands.common.stores import StoreOptions, fail_if_lost, takes_store_options
from clients.cli.commands.records.results import fetch_results

if TYPE_CHECKING:
    from clients.sdk import Link
    from engine.race import Event, Race
    from race_server.store import Store


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


class _Output:
    """Writes matches to standard output, one after another, or each to a file in `folder`."""

    def __init__(self, format: Format, folder: Path | None) -> None:
        self._format = format
        self._folder = folder
        self._begun = False

    def add_record(self, code: str, record: str) -> None:
        if self._format is Format.CSV:
            self._write(code, _rows(verified(record, code)))
        else:
            self._write(code, record)

    def add_match(self, race: "Race", events: "list[Event]") -> None:
        from engine.race import write_record

        is_csv = self._format is Format.CSV
        self._write(race.info.match, _rows(race) if is_csv else write_record(events)[0])

    def _write(self, code: str, text: str) -> None:
        if self._folder is None:
            self.begin()
            return write_data(text)
        file = self._folder / f"skippy-{code}.{self._format}"
        draft = file.with_name(f".{file.name}")
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            draft.write_text(self._header() + text, encoding="utf-8", newline="")
            draft.replace(file)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            fail(f"can't write {file}: {error.strerror}")

    def begin(self) -> None:
        """A table without rows still has its header."""
        if not (self._begun or self._folder):
            write_data(self._header())
        self._begun = True

    def _header(self) -> str:
        from engine.race.record.move_rows import MoveRow
        from race_server.support.spreadsheet import csv_header

        return csv_header(MoveRow._fields) if self._format is Format.CSV else ""


@takes_store_options
def export(
    where: StoreOptions,
    link: Annotated[
        str | None,
        typer.Argument(metavar="LINK", help="A match, series, party or tournament, or its code."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every finished match in a store, instead of a link.")
    ] = False,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="Records, or a row for each move.")
    ] = Format.JSONL,
    into: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a file for each match.")
    ] = None,
    server: Server = None,
    profile: Profile = None,
) -> None:
    """Print finished matches as records in JSON Lines, or their moves as CSV."""
    if everything == (link is not None):
        fail("give either a LINK or --all (see skippy export --help)", WRONG_CALL)
    output = _Output(format, into)
    if link is None:
        run_stoppably(_export_store(where.opened(read_only=True), output), "stopped before the end")
    else:
        _export_link(parsed_link(link, server), profile, output)


async def _export_store(opened: "AbstractAsyncContextManager[Store]", output: _Output) -> None:
    from race_server.admin.exporting import LeftOut, finished_matches
    from race_server.support.clock import wall_clock

    left_out, count = LeftOut(), 0
    async with opened as store:
        with progress_bar("Exporting") as progress:
            async for race, events in finished_matches(store, wall_clock, left_out, progress):
                output.add_match(race, events)
                count += 1
    output.begin()
    complain(f"exported {_matches(count)}")
    _report_sealed(left_out.sealed)
    fail_if_lost(left_out.losses)


def _export_link(link: "Link", profile: str | None, output: _Output) -> None:
    """A bare code is first tried as a match's, which needs no profile."""
    import asyncio

    from clients.sdk import Client, Refused, SkippyError

    async def fetch(codes: list[str], excused: tuple[str, ...]) -> list[Refused]:
        refusals = []
        async with Client(link.server) as client:
            for code in codes:
                try:
                    output.add_record(code, await client.record(code))
                except Refused as refusal:
                    if refusal.code not in excused:
                        raise
                    refusals.append(refusal)
        return refusals

    try:
        is_group = link.party or link.series or link.tournament
        if not (is_group or asyncio.run(fetch([link.code], ("not_found",)))):
            return
        table = fetch_results(link, profile)
        if not table.matches:
            fail(f"no match of the {table.kind} {table.code} has finished yet")
        refusals = asyncio.run(fetch(table.matches, ("forbidden", "not_found", "damaged")))
    except SkippyError as error:
        fail(error)
    output.begin()
    _report_sealed(sum(each.code == "forbidden" for each in refusals))
    if lost := [str(each) for each in refusals if each.code != "forbidden"]:
        fail(f"left out {len(lost)} of {len(table.matches)} matches: {lost[0]}")


def _rows(race: "Race") -> str:
    from engine.race.record.move_rows import MoveRow, move_rows
    from race_server.support.spreadsheet import csv_rows

    return csv_rows(MoveRow._fields, move_rows(race))


def _report_sealed(count: int) -> None:
    if count:
        complain(f"left out {_matches(count)} whose deal is still closed")


def _matches(count: int) -> str:
    return f"{count:,} match{'es' * (count != 1)}"
