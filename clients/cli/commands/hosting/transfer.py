"""Commands that carry data into and out of a store, and remake its indexes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clients.cli.commands.common.files import file_label, read_text
from clients.cli.commands.common.output import complain, fail, one_line, progress_bar
from clients.cli.commands.common.stopping import run_stoppably
from clients.cli.commands.common.stores import StoreOptions, fail_if_lost, takes_store_options
from clients.cli.commands.common.tables import utc

if TYPE_CHECKING:
    from race_server.store import Store

_RUN_AGAIN = "stopped: run the same command to finish"
_COUNTED = {"match": "matches", "result": "results", "party": "parties"}
_COUNTED |= {"tournament": "tournaments", "report": "reported players"}


@takes_store_options
def import_records(
    where: StoreOptions,
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Records to store.")],
) -> None:
    """Verify records and store them, to replay and race. They count on no board."""
    import asyncio

    async def import_all() -> list[bool]:
        async with where.opened(may_be_new=True) as store:
            return [await _import_one(store, file) for file in files]

    if not all(asyncio.run(import_all())):
        raise typer.Exit(1)


async def _import_one(store: "Store", file: str) -> bool:
    """A bad file is reported, and does not keep the others out."""
    from engine.race import RecordError, verify_record
    from engine.refusal import Refusal
    from race_server.admin.importing import import_match
    from race_server.runtime.server_log import load_secret
    from race_server.support.clock import wall_clock

    try:
        race, events = verify_record(read_text(file))
        await load_secret(store)
        is_new = await import_match(store, race, events, wall_clock())
    except typer.Exit:
        return False
    except (RecordError, Refusal) as error:
        complain(f"{file_label(file)}: {error}")
        return False
    outcome = "imported" if is_new else "was there already"
    typer.echo(one_line(f"{file_label(file)}: match {race.info.match} {outcome}"))
    return True


@takes_store_options
def backup(
    where: StoreOptions,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The backup to write.")],
    check: Annotated[
        bool, typer.Option("--check", help="Only check that FILE is sound. It needs no store.")
    ] = False,
) -> None:
    """Copy all of a store into one file, or check such a file. The server can keep running.

    A backup that is stopped, or that fills the disk, leaves an earlier FILE
    as it was. Only SIGKILL or a power cut leaves a draft, FILE#…, which you
    can delete. If the earlier FILE holds a log that can't be read any more,
    it is kept as FILE.TIME.

    A check compares the file's checksum, and replays every log by the rules.
    It exits with 1 if the file is cut off, if a log is damaged or from a
    newer version, or if a party or a tournament is ahead of its matches. It
    can't tell that a finished match was left out: the backup itself says so.
    """
    if check:
        _check_backup(file)
        return

    from race_server.admin.backup import BackedUp, back_up
    from race_server.admin.backup_file import BackupError

    async def copy() -> BackedUp:
        async with where.opened(read_only=True) as store:
            with progress_bar("Backing up") as progress:
                return await back_up(store, file, progress)

    try:
        count, losses, earlier = run_stoppably(copy(), f"stopped: {file} is as it was")
    except BackupError as error:
        fail(error)
    except OSError as error:
        fail(f"can't write {file}: {error.strerror}")
    typer.echo(one_line(f"Backed up {_logs(count)} to {file}."))
    if earlier:
        typer.echo(one_line(f"The earlier backup has what this one lacks, and is now {earlier}."))
    fail_if_lost(losses)


def _check_backup(file: Path) -> None:
    from race_server.admin.backup_check import check_backup
    from race_server.admin.backup_file import BackupError

    try:
        checked = run_stoppably(check_backup(file), "stopped before the end")
    except BackupError as error:
        fail(error)
    except OSError as error:
        fail(f"can't read {file}: {error.strerror}")
    counts = ", ".join(f"{plural} {checked.counts[noun]:,}" for noun, plural in _COUNTED.items())
    typer.echo(one_line(f"{file} holds: {counts}."))
    if checked.latest:
        typer.echo(f"Its newest entry is of {utc(checked.latest)} UTC.")
    problems = {
        "these logs are missing, damaged or from a newer version": checked.unreadable,
        "a restore takes these back, since it lacks the end of their matches": checked.ahead,
    }
    if found := [f"{problem}: {', '.join(logs)}" for problem, logs in problems.items() if logs]:
        fail("; and ".join(found))
    typer.echo("It is sound.")


@takes_store_options
def restore(
    where: StoreOptions,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The backup to read.")],
) -> None:
    """Fill a new store of either kind from a backup. Stop its servers first.

    No server starts on the store until the restore has finished. With
    --archive, matches older than a day go straight to the archive. A restore
    into the store that was backed up only adds what that lacks, and undoes
    nothing.

    A backup of a damaged store restores too. A lost match has no replay, but
    its result counts. If it was still running, its party goes on to the next
    match, or its heat is raced again. A lost party or tournament leaves its
    matches and their results. If a part of the log of results is lost, they
    are counted again, but the renames, linked devices and bans in that part
    are gone. If the server's secret is lost, players keep their identities.

    A backup that version 2 took can have a party or a tournament that is
    ahead of its matches. Its last round is then played again.
    """
    from race_server.admin import restoring
    from race_server.admin.backup_file import BackupError

    async def copy() -> restoring.Restored:
        async with where.opened(may_be_new=True) as store:
            with progress_bar("Restoring") as progress:
                return await restoring.restore(store, file, progress)

    try:
        added, completed, left_alone, unreadable, not_purged = run_stoppably(copy(), _RUN_AGAIN)
    except BackupError as error:
        fail(error)
    except OSError as error:
        fail(f"can't read {file}: {error.strerror}")
    if completed or left_alone:
        typer.echo(one_line(f"Added {_logs(added)} from {file}, and completed {completed:,}."))
        typer.echo(f"Left {_logs(left_alone)} alone, which the store already had.")
        typer.echo("A restore undoes nothing: to go back to the backup, restore into a new store.")
    else:
        typer.echo(one_line(f"Restored {_logs(added)} from {file}."))
    if unreadable:
        complain(f"these were damaged before the backup, and still are: {', '.join(unreadable)}")
    if not_purged:
        complain(f"an erased name is still on the disk: {not_purged}")


def _logs(count: int) -> str:
    return f"{count:,} log{'s' * (count != 1)}"


@takes_store_options
def rebuild(where: StoreOptions) -> None:
    """Remake the boards, ratings and histories from the logs. The server can keep running."""
    from race_server.admin import rebuilding

    async def remake() -> rebuilding.Rebuilt:
        async with where.opened() as store:
            with progress_bar("Rebuilding") as progress:
                return await rebuilding.rebuild(store, progress)

    count, damaged = run_stoppably(remake(), _RUN_AGAIN)
    typer.echo(f"Rebuilt the indexes of {count:,} match{'es' * (count != 1)}.")
    if damaged:
        fail(f"these matches can't be read and were left as they are: {', '.join(damaged)}")
