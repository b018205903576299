"""What the commands that work on a store share. The store is loaded only when one of them runs."""

import inspect
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from clients.cli.commands.common.output import WRONG_CALL, fail

if TYPE_CHECKING:
    from race_server.store import Store


@dataclass(frozen=True)
class StoreOptions:
    """Where the store is. Each field is an option of every command that `takes_store_options`."""

    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", envvar="SKIPPY_DATA", help="The folder of the SQLite file."),
    ] = None
    redis: Annotated[
        str | None,
        typer.Option(metavar="URL", envvar="SKIPPY_REDIS", help="Use Redis, not SQLite."),
    ] = None
    redis_prefix: Annotated[
        str, typer.Option(envvar="SKIPPY_REDIS_PREFIX", help="What every Redis key starts with.")
    ] = "skippy"
    archive: Annotated[
        str | None,
        typer.Option(
            metavar="URL", envvar="SKIPPY_ARCHIVE", help="The archive: a folder or s3://…"
        ),
    ] = None
    allow_data_loss: Annotated[
        bool,
        typer.Option(
            "--allow-data-loss",
            envvar="SKIPPY_ALLOW_DATA_LOSS",
            help="Write to a Redis that may lose what is written.",
        ),
    ] = False

    @asynccontextmanager
    async def opened(self, *, may_be_new: bool = False) -> AsyncIterator["Store"]:
        """Any failure of the store ends the command with one line, as does a newer format."""
        from race_server.process.config import chosen_store
        from race_server.runtime.server_log import find_secret
        from race_server.store import StoreError, open_store
        from race_server.store.archive.location import checked_location
        from race_server.store.archive.store import with_archive

        try:
            data, redis = chosen_store(self.data, self.redis)
            archive = self.archive and checked_location(self.archive)
        except ValueError as error:
            fail(error, WRONG_CALL)
        # Opening a store makes its folder, which would hide a typing mistake.
        if data and not (may_be_new or data.is_dir()):
            fail(f"there is no folder {data}")
        try:
            store = await open_store(
                redis=redis,
                data=data,
                prefix=self.redis_prefix,
                allow_data_loss=self.allow_data_loss,
            )
            try:
                await find_secret(store)
                yield with_archive(store, archive)
            finally:
                await store.close()
        except StoreError as error:
            fail(error)


def takes_store_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the store's options, which it gets together as its first argument."""
    options = inspect.signature(StoreOptions).parameters
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def run(**arguments: Any) -> None:
        command(StoreOptions(**{name: arguments.pop(name) for name in options}), **arguments)

    run.__signature__ = inspect.Signature([*own, *options.values()])  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in (*own, *options.values())}
    return run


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
