"""The stores that a fault run can use, each set up as the promise asks.

Their methods block, so they are called in a thread. Roles are asked for each time, because a pause
may or may not lead to a failover.
"""

import re

from tests.support.redis_groups import SLOTS, Cluster, Replicated, SentinelSet
from tests.support.redis_server import HOST, RedisServer, wait_until

NETWORK_FAULTS = ("drop_replies_from_redis", "lose_requests", "lose_replies", "partition")
FAILOVERS = ("planned_failover", "crash_failover")
# After a failover, the old primary needs a whole copy. This keeps that from waiting for the disk.
REPLICA_CONFIG = ("repl-diskless-load swapdb", "repl-ping-replica-period 1")
# Milliseconds of silence that no busy machine causes.
_PATIENCE = 60_000


def _keep_roles(primary, replica):
    """Put the roles in the config files, so that they outlast a restart."""
    for server, line in ((primary, ""), (replica, f"replicaof {HOST} {primary.port}\n")):
        file = server.folder / "redis.conf"
        file.write_text(re.sub(r"(?m)^replicaof .*\n", "", file.read_text()) + line)


def _streams(primary):
    """After a whole copy, a replica gets new writes only once it has reported an offset."""
    return primary.client.info("replication").get("slave0", {}).get("offset", 0) > 0


class OneRedis:
    """`faults` names methods of `StoreFaults`. With no `url`, each node has a proxy to `port`."""

    faults = ("kill_redis", "pause_redis", "fill_redis", *NETWORK_FAULTS)
    replicated, url = False, None

    def __init__(self, folder):
        self.group = RedisServer(folder)

    @property
    def servers(self):
        return [self.group]

    @property
    def port(self):
        return self.primaries()[0].port

    def primaries(self):
        return self.servers

    def notice_failures(self, quickly):
        """Only a fault asks for `quickly`, so that a busy machine causes no failover of its own."""

    def heal(self):
        """Wait until one more server may fail."""

    def restart(self):
        """Kill all that hold data at once, and start them again."""
        for server in self.servers:
            server.kill()
        for server in self.servers:
            server.start()
        self.heal()


class _WithReplicas(OneRedis):
    """Each primary has one replica, which the nodes find and wait for."""

    replicated, shards = True, 1
    # The promise leaves out a failover to a former primary that has not caught up. Only Sentinel
    # tells the nodes of that server, so that they wait for it.
    survives_failing_straight_back = False

    @property
    def servers(self):
        return [each for each in self.group.servers if type(each) is RedisServer]

    def primaries(self):
        return [each for each in self.servers if each.client.role()[0] == b"master"]

    def replica_of(self, primary):
        def follows(server):
            return server.client.role()[:4] == [b"slave", HOST.encode(), primary.port, b"connected"]

        return next(filter(follows, self.servers), None)

    def heal(self):
        def whole():
            primaries = self.primaries()
            return len(primaries) == self.shards and all(map(self.replica_of, primaries))

        wait_until(whole, "each primary to have its replica")
        if not self.survives_failing_straight_back:
            wait_until(lambda: all(map(_streams, self.primaries())), "the replicas to catch up")


class Managed(_WithReplicas):
    """A primary and a replica behind one address."""

    faults = (*FAILOVERS, "pause_redis", "fill_redis", *NETWORK_FAULTS)

    def __init__(self, folder):
        self.group = Replicated(folder, *REPLICA_CONFIG)

    def hand_over(self, primary, replica):
        primary.client.execute_command("FAILOVER", "TO", HOST, replica.port)
        _keep_roles(replica, primary)

    def replace(self, primary, replica):
        replica.client.replicaof("NO", "ONE")
        _keep_roles(replica, primary)


class WithSentinel(_WithReplicas):
    faults = (*FAILOVERS, "pause_redis", "fill_redis")
    survives_failing_straight_back = True

    def __init__(self, folder):
        self.group = SentinelSet(folder, *REPLICA_CONFIG, down_after=_PATIENCE)

    @property
    def url(self):
        return self.group.url

    def notice_failures(self, quickly):
        silence = 1000 if quickly else _PATIENCE
        terms = "down-after-milliseconds", silence, "failover-timeout", 3 * silence
        self.group.sentinel.client.execute_command("SENTINEL", "SET", self.group.service, *terms)

    def hand_over(self, primary, replica):
        """The old primary is not told, and goes on taking writes."""
        wait_until(lambda: self.group.ask("FAILOVER"), "the failover to start")

    def replace(self, primary, replica):
        """The sentinel does it."""

    def heal(self):
        """Turns a deposed primary into a replica, which the sentinel takes ten seconds to do."""

        def agreed():
            primaries = self.primaries()
            fields = iter(self.group.ask("MASTER"))
            named = dict(zip(fields, fields, strict=True))
            if named[b"flags"] != b"master":  # it is down, or a failover is under way
                return False
            port = int(named[b"port"])
            if port in (each.port for each in primaries):
                for deposed in (each for each in primaries if each.port != port):
                    deposed.client.replicaof(HOST, port)
                    deposed.client.config_rewrite()
            return [each.port for each in primaries] == [port]

        wait_until(agreed, "the sentinel to name the only primary")
        super().heal()


class Sharded(_WithReplicas):
    faults = (*FAILOVERS, "reshard", "pause_redis", "fill_redis")
    shards = 3

    def __init__(self, folder):
        config = (f"cluster-node-timeout {_PATIENCE}", "cluster-replica-validity-factor 0")
        self.group = Cluster(folder, *REPLICA_CONFIG, *config, replicated=True)

    @property
    def url(self):
        return "redis://" + ",".join(f"{HOST}:{each.port}" for each in self.servers)

    def notice_failures(self, quickly):
        for server in self.servers:
            server.client.config_set("cluster-node-timeout", 1500 if quickly else _PATIENCE)

    def hand_over(self, primary, replica):
        replica.client.execute_command("CLUSTER", "FAILOVER")

    def replace(self, primary, replica):
        """The other primaries vote for it."""

    def heal(self):
        def agreed():
            views = [each.client.execute_command("CLUSTER", "SLOTS") for each in self.servers]
            self._reclaim_lost_slots(views)
            shards = [[(*row[:2], *(node[1] for node in row[2:])) for row in x] for x in views]
            return self.group.is_up() and all(each == shards[0] for each in shards)

        super().heal()
        wait_until(agreed, "the cluster to agree")

    def _reclaim_lost_slots(self, views):
        """As an operator must: in a failover soon after a slot has moved, Redis 7.0's new primary
        can forget that slot, which the others still say it has. It then refuses all commands."""
        for server, own in zip(self.servers, views, strict=True):
            if sum(last - first + 1 for first, last, *_ in own) == SLOTS:
                continue
            given = (row for view in views for row in view if row[2][1] == server.port)
            if (lost := _slots_in(given) - _slots_in(own)) and server in self.primaries():
                server.client.execute_command("CLUSTER", "ADDSLOTS", *lost)


def _slots_in(rows):
    return {slot for first, last, *_ in rows for slot in range(first, last + 1)}


SETUPS = {
    "sqlite": None,
    "redis": OneRedis,
    "managed": Managed,
    "sentinel": WithSentinel,
    "cluster": Sharded,
}
