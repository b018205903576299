"""What the commands that work on a store share. The store is loaded only when one of them runs."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clients.cli.commands.output import WRONG_CALL, fail

if TYPE_CHECKING:
    from race_server.store import Store

DataOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", envvar="SKIPPY_DATA", help="The folder of the SQLite file."),
]
RedisOption = Annotated[
    str | None, typer.Option(metavar="URL", envvar="SKIPPY_REDIS", help="Use Redis, not SQLite.")
]
PrefixOption = Annotated[
    str, typer.Option(envvar="SKIPPY_REDIS_PREFIX", help="What every Redis key starts with.")
]
ArchiveOption = Annotated[
    str | None,
    typer.Option(metavar="URL", envvar="SKIPPY_ARCHIVE", help="The archive: a folder or s3://…"),
]
DEFAULT_PREFIX = "skippy"


@asynccontextmanager
async def opened_store(
    data: Path | None, redis: str | None, prefix: str, archive: str | None
) -> AsyncIterator["Store"]:
    """Any failure of the store ends the command with one line, as does data in a newer format."""
    from race_server.persistence.archive.location import checked_location
    from race_server.persistence.archive.store import with_archive
    from race_server.persistence.server_log import find_secret
    from race_server.process.config import chosen_store
    from race_server.store import StoreError, open_store

    try:
        data, redis = chosen_store(data, redis)
        archive = archive and checked_location(archive)
    except ValueError as error:
        fail(error, WRONG_CALL)
    try:
        store = await open_store(redis=redis, data=data, prefix=prefix)
        try:
            await find_secret(store)
            yield with_archive(store, archive)
        finally:
            await store.close()
    except StoreError as error:
        fail(error)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to tell how many are done of how many. Only a terminal shows the bar."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    errors, columns = Console(stderr=True), (*Progress.get_default_columns(), MofNCompleteColumn())
    hidden = not errors.is_terminal
    # By default the bar would take standard output over, and with it an export's data.
    with Progress(
        *columns, console=errors, transient=True, disable=hidden, redirect_stdout=False
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def require_folder(data: Path | None) -> None:
    """Opening a store makes its folder, which would hide a typing mistake."""
    if data and not data.is_dir():
        fail(f"there is no folder {data}")
