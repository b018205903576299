"""What befalls a Redis in service: it fills up, comes back empty, fails over, or is resharded."""

import asyncio
import contextlib
import shutil

from redis.crc import key_slot

from tests.support.redis_server import HOST, wait_until


@contextlib.contextmanager
def full(server):
    server.client.config_set("maxmemory", 1)
    try:
        yield
    finally:
        server.client.config_set("maxmemory", 0)


def restart_empty(server):
    server.kill()
    shutil.rmtree(server.folder / "appendonlydir")
    server.start()


async def fail_over_behind(address, group):
    """As a managed service does: the `Proxy` `address` turns to the new primary of a `Replicated`.

    Connections that are open stay with the old primary, which is now a replica.
    """
    old, new = group.primary, group.replicas[0]

    def swap():
        old.client.execute_command("FAILOVER", "TO", HOST, new.port)
        wait_until(lambda: new.client.role()[0] == b"master", "the new primary")
        wait_until(lambda: old.client.info()["master_failover_state"] == "no-failover", "the end")

    await asyncio.to_thread(swap)
    group.primary, group.replicas[0] = new, old
    address.target_port = new.port


def _cluster(server, *words):
    return server.client.execute_command("CLUSTER", *words)


class SlotMove:
    """Moves the slot of the log or index `name` in a `Cluster`, step by step.

    The move is open from the start. Leaving a `with` block finishes it.
    """

    def __init__(self, cluster, name, target=None):
        self._servers = [each for each in cluster.servers if each.client.role()[0] == b"master"]
        self._slot = key_slot(name.encode())
        ranges = _cluster(self._servers[0], "SLOTS")
        (port,) = (owner[1] for first, last, owner, *_ in ranges if first <= self._slot <= last)
        self.source, *others = sorted(self._servers, key=lambda server: server.port != port)
        self.target = target or others[0]
        self._set(self.target, "IMPORTING", self.source)
        self._set(self.source, "MIGRATING", self.target)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.finish()

    def carry(self, *keys):
        """Move these keys, or all that are left."""
        if keys := keys or _cluster(self.source, "GETKEYSINSLOT", self._slot, 100_000):
            self.source.client.migrate(HOST, self.target.port, keys, 0, 5000)

    def finish(self):
        self.carry()
        for server in dict.fromkeys([self.target, self.source, *self._servers]):
            self._set(server, "NODE", self.target)

    def _set(self, server, state, other):
        _cluster(server, "SETSLOT", self._slot, state, _cluster(other, "MYID"))
