"""Lists keys with SCAN, which by itself misses those that move between a cluster's primaries."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from redis.crc import REDIS_CLUSTER_HASH_SLOTS
from redis.exceptions import RedisError, ResponseError

from race_server.store.base import StoreError
from race_server.store.common import TIMEOUT
from race_server.store.redis.endpoint import Endpoint
from race_server.store.redis.topology import Topology
from race_server.store.redis.url import Address

_SLOTS = range(REDIS_CLUSTER_HASH_SLOTS)
_MOST_PASSES = 6
_PAUSE = 0.1


class _Layout(NamedTuple):
    """Where each slot's keys can be: with its owner, and with any server it is moving to."""

    holders: dict[int, list[Endpoint]]
    receivers: list[Endpoint]


async def scan(topology: Topology, *filters: str) -> set[bytes]:
    """Every key that passes SCAN's `filters` and exists throughout. Raises rather than miss one."""
    if not topology.clustered:
        return await _scan_each(topology.primaries, filters)
    found: set[bytes] = set()
    unsure = set(_SLOTS)
    before = await _layout(topology)
    for number in range(_MOST_PASSES):
        # Receivers go last, so a key that has left its owner unseen is found there.
        found |= await _scan_each([*topology.primaries, *before.receivers], filters)
        after = await _layout(topology)
        still = {slot for slot, held in before.holders.items() if held == after.holders.get(slot)}
        unsure -= still
        # Always a second pass, for a slot that went away and came back during the first.
        if number and not unsure:
            return found
        if unsure:
            await asyncio.sleep(_PAUSE)
        before = await _layout(topology) if unsure else after
    raise StoreError(
        f"slot {min(unsure)} of the Redis Cluster keeps moving or has no owner, so its keys can't "
        "be listed: try again when resharding is over"
    )


async def _layout(topology: Topology) -> _Layout:
    await topology.refresh_cluster()
    holders: dict[int, list[Endpoint]] = defaultdict(list)
    receivers: dict[Endpoint, None] = {}
    for primary in topology.primaries:
        (reply,) = await primary.send([("CLUSTER", "NODES")])
        if isinstance(reply, ResponseError):  # not allowed to this user
            return _Layout({slot: [topology.owner(slot)] for slot in _SLOTS}, [])
        nodes = {fields[0]: fields for fields in map(str.split, reply.decode().splitlines())}
        (own,) = (fields for fields in nodes.values() if "myself" in fields[2])
        for field in own[8:]:
            if owned := re.fullmatch(r"(\d+)(?:-(\d+))?", field):
                for slot in range(int(owned[1]), int(owned[2] or owned[1]) + 1):
                    holders[slot].append(primary)
            elif leaving := re.fullmatch(r"\[(\d+)->-(\w+)\]", field):
                host, _, port = nodes[leaving[2]][1].partition("@")[0].rpartition(":")
                receiver = topology.member(leaving[2], Address(host, int(port)))
                holders[int(leaving[1])].append(receiver)
                receivers[receiver] = None
    return _Layout(holders, list(receivers))


async def _scan_each(endpoints: Iterable[Endpoint], filters: Iterable[str]) -> set[bytes]:
    found: set[bytes] = set()
    for endpoint in endpoints:
        # One connection: a cursor means nothing to the server that a failover puts in its place.
        connection, cursor = endpoint.new_connection(), None
        try:
            while cursor != b"0":
                async with asyncio.timeout(TIMEOUT):
                    command = "SCAN", cursor or 0, *filters, "COUNT", 1000
                    await connection.send_command(*command)
                    cursor, keys = await connection.read_response()
                found.update(keys)
        except (RedisError, OSError) as error:
            raise endpoint.explain(error) from None
        finally:
            await connection.disconnect(nowait=True)
    return found
