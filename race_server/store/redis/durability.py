"""Lets a write count only while Redis, and each replica that may take its place, would keep it.

Where `CONFIG` is hidden, `INFO` must show an append-only file and `noeviction`, and `WAITAOF` must
confirm within 50 ms that each write is synced. At the start and in each health check, three writes
in a row must pass, which `appendfsync everysec` can't. A replica is tested when it is promoted.
"""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from redis.exceptions import ResponseError

from race_server.store.base import StoreError, StoreUnconfirmed, StoreUnsafe
from race_server.store.redis.endpoint import Command, Endpoint
from race_server.store.redis.replicas import Replicas, listed_by_cluster, listed_by_sentinel
from race_server.store.redis.status import QUESTIONS, Status, ask_status, is_busy, read_status
from race_server.store.redis.topology import Topology

# In seconds: between inspections, and how old one may be when a command is sent.
PERIOD = 0.5
_STALE = 2.0
_REPLICA_WAIT_MS = 1000
# With `appendfsync always`, the sync comes before the reply however slow the disk is.
_SYNC_WAIT_MS = 50


@dataclass
class _Primary:
    """What the latest inspection of a primary found."""

    status: Status | None = None
    expires: float = 0
    risk: StoreUnsafe | None = None
    replicas: Replicas = field(default_factory=Replicas)
    replica_risk: StoreUnsafe | None = None
    has_append_only_file: bool = False


class Durability:
    """Inspects each primary twice a second, and through every new connection to it.

    So a Redis that restarts with other settings, or takes another's place, acknowledges nothing
    unseen. With `allow_data_loss` nothing is refused, and only `least_replicas` are waited for.
    """

    def __init__(
        self,
        topology: Topology,
        least_replicas: int,
        allow_data_loss: bool,
        on_status: Callable[[Status], None],
    ) -> None:
        # Whether any write has had to wait for a confirmation.
        self.waits = least_replicas > 0
        self._topology = topology
        self._least_replicas = least_replicas
        self._enforced = not allow_data_loss
        self._on_status = on_status
        self._primaries: dict[Endpoint, _Primary] = defaultdict(_Primary)
        self._questions = [*QUESTIONS, *([("CLUSTER", "NODES")] if topology.clustered else [])]

    @property
    def relies_on_waitaof(self) -> bool:
        return any(map(self._needs_waitaof, self._topology.primaries))

    async def inspect_primaries(self) -> None:
        """Raises the first failure, once all have been tried."""
        inspections = map(self._inspect, self._topology.primaries)
        for failure in await asyncio.gather(*inspections, return_exceptions=True):
            if failure:
                raise failure

    async def inspect_replicas(self) -> None:
        if self._enforced:
            await asyncio.gather(*map(self._inspect_replicas, self._topology.primaries))

    def replicas_of(self, endpoint: Endpoint) -> list[Endpoint]:
        return list(map(self._topology.endpoint, self._primaries[endpoint].replicas.addresses))

    async def require_safe(self, endpoint: Endpoint) -> None:
        """Before commands are sent, reads too: a Redis without its file comes back empty."""
        if self._enforced:
            if time.monotonic() > self._primaries[endpoint].expires:
                await self._inspect(endpoint)
            if risk := self.risk(endpoint):
                raise risk

    def risk(self, endpoint: Endpoint) -> StoreUnsafe | None:
        primary = self._primaries[endpoint]
        risk = self._enforced and (primary.risk or primary.replica_risk)
        # A copy, since an exception that is raised again keeps every traceback.
        return StoreUnsafe(*risk.args) if risk else None

    def confirmations(self, endpoint: Endpoint) -> list[Command]:
        """The commands to send after a write, on the same connection."""
        commands: list[Command] = []
        if self._needs_waitaof(endpoint):
            commands.append(("WAITAOF", 1, 0, _SYNC_WAIT_MS))
        if replicas := self._replicas_needed(endpoint):
            commands.append(("WAIT", replicas, _REPLICA_WAIT_MS))
        return commands

    def shortfall(
        self, endpoint: Endpoint, sent: Sequence[Command], replies: Sequence[Any]
    ) -> StoreError | None:
        """Why a write does not count, going by the replies to its `confirmations`."""
        answers = {command[0]: reply for command, reply in zip(sent, replies, strict=True)}
        status, synced = self._primaries[endpoint].status, answers.get("WAITAOF")
        if status and self._needs_waitaof(endpoint) and not (type(synced) is list and synced[0]):
            return status.unsafe(
                "hides CONFIG, and WAITAOF did not confirm that a write was synced at once",
                "set appendfsync always no-appendfsync-on-rewrite no, and allow +waitaof",
            )
        if self._enforced and not self._primaries[endpoint].expires:
            return StoreUnconfirmed(f"Redis at {endpoint.address} could not be inspected in time")
        confirmed, needed = answers.get("WAIT", 0), self._replicas_needed(endpoint)
        if isinstance(confirmed, ResponseError):
            return endpoint.explain(confirmed)
        if confirmed < needed:
            forget = "lower --replicas" if needed == self._least_replicas else self._to_forget
            return StoreUnconfirmed(
                f"only {confirmed} of {needed} replicas of Redis at {endpoint.address} confirmed "
                f"a write: bring the rest back, or if they are gone for good, {forget}"
            )
        return None

    @property
    def _to_forget(self) -> str:
        if self._topology.clustered:
            return "run CLUSTER FORGET"
        return "run SENTINEL RESET" if self._topology.has_sentinels else "restart this server"

    def _needs_waitaof(self, endpoint: Endpoint) -> bool:
        status = self._primaries[endpoint].status
        return self._enforced and status is not None and status.hides_syncing

    def _replicas_needed(self, endpoint: Endpoint) -> int:
        found = self._primaries[endpoint].replicas.needed if self._enforced else 0
        return max(found, self._least_replicas)

    async def _inspect(self, endpoint: Endpoint) -> None:
        endpoint.ask_on_connect(self._questions, partial(self._judge, endpoint))
        self._judge(endpoint, await endpoint.send(self._questions))

    def _judge(self, endpoint: Endpoint, replies: Sequence[Any]) -> None:
        primary, topology = self._primaries[endpoint], self._topology
        if is_busy(replies):
            primary.expires = 0
            return
        status = read_status(endpoint, replies)
        if status.is_replica:
            # It may be promoted at any moment, so this verdict does not last.
            primary.expires, primary.risk, primary.replica_risk = 0, None, None
            if status.info.get("slave_read_only") == "0":
                primary.risk = status.unsafe("takes writes", "give the address of its primary")
            return
        # Until the rewrite that follows `appendonly yes` has ended, there is no file to load.
        first_file = status.is_rewriting and not primary.has_append_only_file
        if primary.status is None and status.number("aof_base_size"):
            first_file = False
        primary.has_append_only_file = bool(status.number("aof_enabled")) and not first_file
        primary.status, primary.expires = status, time.monotonic() + _STALE
        primary.risk = status.risk()
        if first_file and not primary.risk:
            primary.risk = status.unsafe(
                "is still writing its first append-only file", "let it finish"
            )

        if topology.clustered:
            listing = listed_by_cluster(topology, endpoint.address, replies[-1])
        elif endpoint in topology.primaries:
            listing = listed_by_sentinel(topology)
        else:
            return  # Sentinel has deposed it, and what it needed before still holds
        if topology.sentinel_replicas is None and not primary.risk:
            primary.risk = status.unsafe(
                "has a sentinel that will not list its replicas", "allow +sentinel|replicas there"
            )
        primary.replicas.update(status, listing)
        self.waits |= bool(self.confirmations(endpoint))
        self._on_status(status)

    async def _inspect_replicas(self, endpoint: Endpoint) -> None:
        primary = self._primaries[endpoint]

        async def risk_of(replica: Endpoint) -> StoreUnsafe | None:
            # A service's replicas are often out of reach. One is inspected when it is promoted.
            with contextlib.suppress(StoreError):
                status = await ask_status(replica)
                if primary.status and status.follows(primary.status) and status.can_be_promoted:
                    return status.risk()
            return None

        risks = await asyncio.gather(*map(risk_of, self.replicas_of(endpoint)))
        primary.replica_risk = next(filter(None, risks), None)
