"""Has Redis write its files anew, since they keep what was deleted until then."""

import asyncio
from collections.abc import Callable, Sequence

from redis.exceptions import ResponseError

from race_server.store.base import StoreError
from race_server.store.redis.endpoint import Endpoint
from race_server.store.redis.status import Status, ask_status

# In seconds.
_POLL = 0.05
_CATCH_UP = 10
_REWRITE = 600
# Redis also refuses while a rewrite runs that something else has just started.
_TRIES = 10


async def purge(primary: Endpoint, replicas: Sequence[Endpoint]) -> list[str]:
    """Gives a line for each server whose files may be as they were.

    Raises `StoreError` if the primary is away, since trying again later will then do.
    """
    status = await ask_status(primary)

    async def purge_replica(replica: Endpoint) -> None:
        def has_caught_up(own: Status) -> bool:
            offset = status.number("master_repl_offset")
            return own.follows(status) and own.number("slave_repl_offset") >= offset

        await _rewrite_files(replica, await _until(replica, has_caught_up, _CATCH_UP, "catch up"))

    async def problem_of(server: Endpoint) -> str | None:
        try:
            await (_rewrite_files(server, status) if server is primary else purge_replica(server))
        except StoreError as error:
            return str(error)
        return None

    return list(filter(None, await asyncio.gather(*map(problem_of, [primary, *replicas]))))


async def _rewrite_files(server: Endpoint, status: Status) -> None:
    has_file = status.info.get("aof_enabled") != "0"
    if has_file:
        await _run(server, "BGREWRITEAOF", "aof_last_bgrewrite_status")
    # Even with `save ""`, a snapshot may be left from replication, a backup or earlier settings.
    # But a Redis that keeps nothing on disk must not be given one, which it would load.
    if (
        has_file
        or status.is_replica
        or status.config.get("save") != ""
        or status.number("rdb_saves")
    ):
        await _run(server, "BGSAVE", "rdb_last_bgsave_status")


async def _run(server: Endpoint, command: str, outcome_field: str) -> None:
    """A rewrite that is already running began too early, so this waits and starts another."""
    for _ in range(_TRIES):
        await _until(server, _is_idle, _REWRITE, "finish writing its files")
        (reply,) = await server.send([(command,)])
        if not isinstance(reply, ResponseError):
            break
        await asyncio.sleep(_POLL)
    else:
        raise StoreError(f"{server.explain(reply)} (allow +{command.lower()})")
    done = await _until(server, _is_idle, _REWRITE, f"finish {command}")
    if done.info.get(outcome_field, "ok") != "ok":
        raise StoreError(f"{command} failed on Redis at {server.address}: see its log")


def _is_idle(status: Status) -> bool:
    return not (status.is_rewriting or status.number("rdb_bgsave_in_progress"))


async def _until(
    server: Endpoint, condition: Callable[[Status], bool], seconds: float, what: str
) -> Status:
    try:
        async with asyncio.timeout(seconds):
            while not condition(status := await ask_status(server)):  # noqa: ASYNC110
                await asyncio.sleep(_POLL)
    except TimeoutError:
        raise StoreError(f"Redis at {server.address} did not {what} in {seconds} s") from None
    return status
