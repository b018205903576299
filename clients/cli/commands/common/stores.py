"""What the commands that work on a store share. The store is loaded only when one of them runs."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any

from clients.cli.commands.common.output import fail
from race_server.process.config import Config
from race_server.process.flags import settings_of, with_flags

if TYPE_CHECKING:
    from race_server.admin.salvage import Losses
    from race_server.store import Store


_FIELDS = ("data", "redis", "redis_prefix", "archive", "allow_data_loss")


class StoreOptions:
    """The server's settings that say where the store is."""

    def __init__(self, **settings: Any) -> None:
        self._config = Config(**settings)

    @asynccontextmanager
    async def opened(
        self, *, may_be_new: bool = False, read_only: bool = False
    ) -> AsyncIterator["Store"]:
        """Any failure of the store ends the command with one line, as does a newer format."""
        from race_server.runtime.server_log import find_secret
        from race_server.store import StoreDamaged, StoreError

        # Opening a store makes its folder, which would hide a typing mistake.
        if (data := self._config.data) and not (may_be_new or data.is_dir()):
            fail(f"there is no folder {data}")
        try:
            store = await self._config.open_store(read_only=read_only)
            try:
                # What only reads needs no secret, and must save the rest of a damaged store.
                with suppress(StoreDamaged) if read_only else nullcontext():
                    await find_secret(store)
                yield store
            finally:
                await store.close()
        except StoreError as error:
            fail(error)


def takes_store_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the store's flags, which it gets together as its first argument."""
    return with_flags(command, StoreOptions, [settings_of(Config)[name] for name in _FIELDS])


def fail_if_lost(losses: "Losses") -> None:
    """Call it after the output, which then holds all that is sound."""
    if report := losses.report():
        fail(report)
