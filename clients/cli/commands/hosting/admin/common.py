"""How an `admin` command reaches the store."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from clients.cli.commands.common.output import fail, progress_bar
from clients.cli.commands.common.stores import StoreOptions

if TYPE_CHECKING:
    from race_server.admin.moderation.orders import Moderator
    from race_server.admin.salvage import Losses
    from race_server.store import Store

Answer = TypeVar("Answer")
Player = Annotated[str, typer.Argument(metavar="PLAYER", help="An id, as `players` shows it.")]

_WHICH_CODE = ": an invite has a party's code, and skippy admin matches lists the matches' own"


def look_up(
    where: StoreOptions, work: "Callable[[Store, int, Losses], Awaitable[Answer]]"
) -> "tuple[Answer, Losses]":
    """`work` gets the store to read, the time, and where to note what is damaged."""
    from race_server.admin.salvage import Losses
    from race_server.support.clock import wall_clock

    losses = Losses()
    return _run(where, lambda store: work(store, wall_clock(), losses), read_only=True), losses


def give_order(where: StoreOptions, work: "Callable[[Moderator], Awaitable[Answer]]") -> Answer:
    from race_server.admin.moderation.orders import Moderator
    from race_server.support.clock import wall_clock

    with progress_bar("Working") as progress:
        return _run(where, lambda x: work(Moderator(x, wall_clock, progress)), read_only=False)


def _run(
    where: StoreOptions, work: "Callable[[Store], Awaitable[Answer]]", *, read_only: bool
) -> Answer:
    import asyncio

    from engine.refusal import Refusal
    from race_server.runtime.server_log import SERVER_LOG
    from race_server.store import EMPTY

    async def run() -> Answer:
        async with where.opened(read_only=read_only) as store:
            if await store.heads([SERVER_LOG]) == [EMPTY]:
                fail(f"no server has used the {store.description}: give --data or --redis")
            return await work(store)

    try:
        return asyncio.run(run())
    except Refusal as refusal:
        fail(refusal.message + _WHICH_CODE * (refusal.key == "not_in_store"))
