"""`skippy tail`: the events of a store's matches, as they happen."""

from typing import Annotated

import typer

from clients.cli.commands.common.output import complain, write_data
from clients.cli.commands.common.stores import StoreOptions, takes_store_options


@takes_store_options
def tail(
    where: StoreOptions,
    from_start: Annotated[
        bool, typer.Option("--from-start", help="Begin with all that is stored.")
    ] = False,
) -> None:
    """Follow all matches' events as JSON Lines, without their secrets, until Ctrl+C."""
    import asyncio
    import json

    from race_server.admin.tailing import Tail
    from race_server.support.clock import wall_clock

    async def follow() -> None:
        async with where.opened(read_only=True) as store:
            events = Tail(store, wall_clock, complain)
            await events.start(from_start=from_start)
            complain(f"following {store.description}")
            async for lines in events.lines():
                write_data("".join(json.dumps(x, separators=(",", ":")) + "\n" for x in lines))

    asyncio.run(follow())
