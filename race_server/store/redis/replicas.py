"""Finds a primary's replicas, and counts those that a write must wait for."""

from typing import Any, NamedTuple

from race_server.store.redis.status import Status
from race_server.store.redis.topology import Topology
from race_server.store.redis.url import Address

_LOOPBACK = ("127.0.0.1", "::1")
# Sentinel can fail straight back to a former primary, so that is waited for until it has been
# silent for this long. Waiting for ever would make every failover an outage.
_FORMER_PRIMARY_GRACE_MS = 5000


class Listing(NamedTuple):
    """The replicas that Sentinel or the cluster knows of, whether or not they are connected."""

    addresses: list[Address]
    # Leaves out a former primary that is dead.
    awaited: int


def connected_replicas(primary: Status) -> dict[Address, bool]:
    """Each one's address, and whether it has finished its first copy."""
    found = {}
    for number in range(primary.number("connected_slaves")):
        line = primary.info.get(f"slave{number}", "")
        fields = dict(pair.split("=", 1) for pair in line.split(",") if "=" in pair)
        # `redis-cli --rdb` and other readers of the stream have no port, and can't be promoted.
        if port := int(fields.get("port", 0)):
            beside_primary = fields["ip"] in _LOOPBACK and primary.address.port
            host = primary.address.host if beside_primary else fields["ip"]
            found[Address(host, port)] = fields.get("state") == "online"
    return found


def listed_by_sentinel(topology: Topology) -> Listing:
    replicas = topology.sentinel_replicas or {}
    awaited = sum(
        each["master-port"] != "0" or int(each["last-ok-ping-reply"]) < _FORMER_PRIMARY_GRACE_MS
        for each in replicas.values()
    )
    # Until a failover has ended, the list has the new primary in the place of the former one.
    (primary,) = topology.primaries
    return Listing([at for at in replicas if at != primary.address], awaited)


def listed_by_cluster(topology: Topology, primary: Address, cluster_nodes: Any) -> Listing:
    """From the primary's own reply to CLUSTER NODES."""
    text = cluster_nodes.decode() if isinstance(cluster_nodes, bytes) else ""
    nodes = [line.split() for line in text.splitlines()]
    own_id = next((fields[0] for fields in nodes if "myself" in fields[2]), None)
    addresses = []
    for node_id, endpoint, _, primary_id, *_ in nodes:
        if primary_id == own_id:
            host, _, port = endpoint.partition("@")[0].rpartition(":")
            addresses.append(topology.member(node_id, Address(host or primary.host, int(port))))
    return Listing([each.address for each in addresses], len(addresses))


class Replicas:
    """The replicas of the primary at one address.

    One that drops off still counts, since it may come back after the primary has died and be
    promoted. It stops counting once Sentinel or the cluster has been told to forget it.
    """

    def __init__(self) -> None:
        self.needed = 0
        self.addresses: list[Address] = []
        self._most_online = 0
        self._listed = 0
        self._history: str | None = None

    def update(self, primary: Status, listing: Listing) -> None:
        connected = connected_replicas(primary)
        online = sum(connected.values())
        history = primary.info.get("master_replid")
        is_first_look = history != self._history
        if is_first_look and primary.info.get("second_repl_offset", "-1") != "-1":
            self._most_online -= 1  # one of them has been promoted, and answers here now
        if len(listing.addresses) < self._listed:
            self._most_online = 0
        self._history, self._listed = history, len(listing.addresses)
        self._most_online = max(self._most_online, online)
        # A new replica does not hold writes up during its first copy. One that counted still does,
        # and so does one that was there before our first look, since it may be the former primary.
        copying = 0 if is_first_look else len(connected) - online
        awaited = min(listing.awaited, max(self.needed, listing.awaited - copying))
        self.needed = max(self._most_online, awaited)
        # Sentinel and the cluster know the addresses that clients can reach, but learn them late.
        found = [*listing.addresses, *(connected if len(connected) > self._listed else ())]
        missing = self.addresses if len(found) < self.needed else []
        self.addresses = list(dict.fromkeys([*found, *missing]))
