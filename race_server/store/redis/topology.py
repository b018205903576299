"""Which server holds which key: fixed for a single Redis, followed for Sentinel and Cluster.

redis-py's own discovery is not used: it stays with a deposed primary and with a sentinel that is
out of date. `test_library_limits.py` shows both.
"""

import asyncio
import contextlib
from bisect import bisect_right
from collections.abc import Awaitable, Callable

from redis.crc import key_slot

from race_server.store.base import StoreError
from race_server.store.redis.endpoint import Endpoint, as_dict
from race_server.store.redis.url import Address, RedisUrl

_POLL = 0.5
_OLDEST_VERSION = 7


class Topology:
    """Finds the primaries, and keeps track of them through failovers and resharding."""

    def __init__(self, url: RedisUrl) -> None:
        self.clustered = False
        self.has_sentinels = bool(url.service)
        # The sentinel's fields for each replica of the primary, or None if it will not tell.
        self.sentinel_replicas: dict[Address, dict[str, str]] | None = {}
        self._url = url
        self._endpoints: dict[Address, Endpoint] = {}
        self._sentinels = {
            at: Endpoint(at, url.sentinel_login) for at in url.addresses if url.service
        }
        # A cluster's members by id, at the addresses that it wants clients to use.
        self._members: dict[str, Address] = {}
        # Those to ask about the layout, in order. One that fails goes to the back.
        self._informants = list(url.addresses)
        # The slots from _first_slots[i] up to the next belong to _owners[i].
        self._first_slots = [0]
        self._owners: list[Endpoint] = []
        self._follower: asyncio.Task[None] | None = None

    async def discover(self) -> None:
        if self._url.service:
            await self._ask_around(self._ask_sentinel)
            self._follower = asyncio.create_task(self._follow(self._ask_sentinel))
        else:
            await self._ask_around(self._greet)
        if self.clustered:
            await self.refresh_cluster()
            self._follower = asyncio.create_task(self._follow(self._ask_cluster))
        elif not self._url.service and len(self._url.addresses) > 1:
            raise StoreError("several Redis addresses need a cluster, or a redis+sentinel:// URL")

    @property
    def description(self) -> str:
        where = ", ".join(map(str, self._url.addresses))
        if self._url.service:
            return f"Redis service {self._url.service} through Sentinel at {where}"
        return f"Redis Cluster at {where}" if self.clustered else f"Redis at {where}"

    @property
    def primaries(self) -> list[Endpoint]:
        return list(dict.fromkeys(self._owners))

    @property
    def layout(self) -> object:
        """Equal to an earlier one for as long as every slot has the same owner."""
        return self._first_slots, self._owners

    def slot(self, key: str) -> int:
        """The key's cluster slot, or 0 outside a cluster. One script call reaches one slot."""
        return key_slot(key.encode()) if self.clustered else 0

    def owner(self, slot: int) -> Endpoint:
        return self._owners[bisect_right(self._first_slots, slot) - 1]

    def endpoint(self, address: Address) -> Endpoint:
        if address not in self._endpoints:
            self._endpoints[address] = Endpoint(address, self._url.login)
        return self._endpoints[address]

    def member(self, node_id: str, otherwise: Address) -> Endpoint:
        return self.endpoint(self._members.get(node_id, otherwise))

    async def refresh_cluster(self) -> None:
        await self._ask_around(self._ask_cluster)

    async def close(self) -> None:
        if self._follower:
            self._follower.cancel()
            await asyncio.wait([self._follower])
        for endpoint in [*self._endpoints.values(), *self._sentinels.values()]:
            await endpoint.close()

    async def _follow(self, ask: Callable[[Address], Awaitable[None]]) -> None:
        # A deposed primary can go on taking writes for seconds, so an error would come too late.
        while True:
            await asyncio.sleep(_POLL)
            with contextlib.suppress(StoreError):
                await self._ask_around(ask)

    async def _ask_around(self, ask: Callable[[Address], Awaitable[None]]) -> None:
        errors = []
        for address in list(self._informants):
            try:
                return await ask(address)
            except StoreError as error:
                errors.append(error)
                self._informants.append(self._informants.pop(0))
        raise errors[0]

    async def _greet(self, address: Address) -> None:
        endpoint = self.endpoint(address)
        hello = await _usable_hello(endpoint)
        if hello["mode"] == "sentinel":
            raise StoreError(f"{address} is a sentinel: use redis+sentinel://{address}/SERVICE")
        self.clustered = hello["mode"] == "cluster"
        self._owners = [endpoint]

    async def _ask_sentinel(self, address: Address) -> None:
        service = str(self._url.service)
        found = await self._sentinels[address].ask("SENTINEL", "GET-MASTER-ADDR-BY-NAME", service)
        if not found:
            raise StoreError(f"the sentinel at {address} knows no service called {service}")
        endpoint = self.endpoint(Address(found[0].decode(), int(found[1])))
        if (await _usable_hello(endpoint))["role"] != "master":
            raise StoreError(f"Redis at {endpoint.address} is no longer the primary of {service}")
        (listed,) = await self._sentinels[address].send([("SENTINEL", "REPLICAS", service)])
        self._owners, self.sentinel_replicas = [endpoint], None
        if isinstance(listed, list):
            replicas = map(as_dict, listed)
            self.sentinel_replicas = {Address(x["ip"], int(x["port"])): x for x in replicas}

    async def _ask_cluster(self, address: Address) -> None:
        ranges = sorted(await self.endpoint(address).ask("CLUSTER", "SLOTS"))
        if not ranges:
            raise StoreError(f"the Redis Cluster at {address} has no slots assigned")
        members = [
            [Address((host or b"").decode() or address.host, port) for host, port, *_ in servers]
            for _, _, *servers in ranges
        ]
        self._members = {
            server[2].decode(): at
            for (_, _, *servers), addresses in zip(ranges, members, strict=True)
            for server, at in zip(servers, addresses, strict=True)
        }
        self._first_slots = [first for first, *_ in ranges]
        self._owners = [self.endpoint(servers[0]) for servers in members]
        others = [server for servers in members for server in servers]
        # A different one is asked each time, so that one cut off from the rest cannot mislead us.
        known = dict.fromkeys([*self._url.addresses, *others])
        self._informants = [
            at for at in dict.fromkeys([*self._informants[1:], *known]) if at in known
        ]


async def _usable_hello(endpoint: Endpoint) -> dict[str, str]:
    hello = await endpoint.hello()
    version = hello["version"]
    if int(version.split(".")[0]) < _OLDEST_VERSION:
        raise StoreError(
            f"Redis at {endpoint.address} is version {version}: "
            f"{_OLDEST_VERSION}.0 or later is needed"
        )
    return hello
