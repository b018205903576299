"""Several real Redis servers that work together: replication, Sentinel and Cluster.

Each group is a context manager with a `url`. Its `servers` can be killed and paused one by one.
"""

import contextlib
from functools import partial
from pathlib import Path

from redis import ResponseError

from tests.support import quick
from tests.support.redis_server import HOST, RedisServer, free_port, wait_until

SLOTS = 16384


class Group:
    """`config` lines go to every server that holds data."""

    def __init__(self, folder, *config):
        quick.skip_deployment()
        self.folder = Path(folder)
        self._config = config
        self.servers = []

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(self.kill)
            self._assemble()
            on_failure.pop_all()
        return self

    def kill(self):
        for server in self.servers:
            server.kill()

    def _add(self, *config, kind=RedisServer, password=None):
        if kind is RedisServer:
            config += self._config
        server = kind(self.folder / str(len(self.servers)), *config, password=password)
        self.servers.append(server)
        return server.start()


class Replicated(Group):
    """A `primary` and `replicas`."""

    def __init__(self, folder, *config, replicas=1):
        super().__init__(folder, *config)
        self._count = replicas

    @property
    def url(self):
        return self.primary.url

    def _assemble(self):
        self.primary = self._add()
        self.replicas = [
            self._add(f"replicaof {HOST} {self.primary.port}") for _ in range(self._count)
        ]
        self.wait_for_replicas()

    def wait_for_replicas(self):
        def confirmed():
            pipeline = self.primary.client.pipeline(transaction=False)
            return pipeline.set("ready", 1).wait(len(self.replicas), 100).execute()[1]

        wait_until(lambda: confirmed() == len(self.replicas), "the replicas")


class Sentinel(RedisServer):
    arguments = ("--sentinel",)
    defaults = ()


class SentinelSet(Replicated):
    """Replication that a `sentinel` watches. A failover uses up one of the `replicas`.

    The sentinel fails over by itself after `down_after` milliseconds of silence. The default is so
    long that a busy machine can't cause that.
    """

    service = "races"

    def __init__(self, folder, *config, replicas=1, sentinel_password=None, down_after=60_000):
        super().__init__(folder, *config, replicas=replicas)
        self._password, self._down_after = sentinel_password, down_after

    @property
    def url(self):
        options = f"?sentinel_password={self._password}" if self._password else ""
        return f"redis+sentinel://{HOST}:{self.sentinel.port}/{self.service}{options}"

    def fail_over(self, *, kill=True):
        """Kill the primary, or only depose it, and wait until a replica has taken its place."""
        if kill:
            self.primary.kill()
        wait_until(lambda: self.ask("FAILOVER"), "the failover to start")
        candidates = {replica.port: replica for replica in self.replicas}
        self.primary = wait_until(
            lambda: candidates.get(int(self.ask("GET-MASTER-ADDR-BY-NAME")[1])), "a new primary"
        )
        self.replicas.remove(self.primary)

    def _assemble(self):
        super()._assemble()
        self.sentinel = self._add(
            f"sentinel monitor {self.service} {HOST} {self.primary.port} 1",
            f"sentinel down-after-milliseconds {self.service} {self._down_after}",
            f"sentinel failover-timeout {self.service} {3 * self._down_after}",
            kind=Sentinel,
            password=self._password,
        )
        # A sentinel that has not run for two seconds would do nothing for the next thirty.
        with contextlib.suppress(ResponseError):  # before Redis 7, that can't be changed
            self.sentinel.client.execute_command("SENTINEL", "DEBUG", "TILT-TRIGGER", 60_000)
        wait_until(
            lambda: sum(b"ok" in row for row in self.ask("REPLICAS")) == len(self.replicas),
            "the sentinel to meet the replicas",
        )

    def ask(self, question):
        return self.sentinel.client.execute_command("SENTINEL", question, self.service)


class Cluster(Group):
    """Three primaries that share the slots, each with a replica if `replicated`."""

    def __init__(self, folder, *config, replicated=False):
        super().__init__(folder, *config)
        self._size = 6 if replicated else 3

    @property
    def url(self):
        return self.servers[0].url

    def _assemble(self):
        bus_ports = []
        for number in range(self._size):
            bus_ports.append(free_port())
            server = self._add("cluster-enabled yes", f"cluster-port {bus_ports[-1]}")
            first, last = SLOTS * number // 3, SLOTS * (number + 1) // 3 - 1
            if number < 3:
                server.client.execute_command("CLUSTER", "ADDSLOTSRANGE", first, last)
            server.client.execute_command("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
            for other, bus_port in zip(self.servers[:-1], bus_ports, strict=False):
                server.client.execute_command("CLUSTER", "MEET", HOST, other.port, bus_port)
        wait_until(self.is_up, "the cluster to form")
        for primary, replica in zip(self.servers, self.servers[3:], strict=False):
            name = primary.client.execute_command("CLUSTER", "MYID")
            replicate = partial(replica.client.execute_command, "CLUSTER", "REPLICATE", name)
            wait_until(replicate, "a replica to meet its primary")

    def is_up(self):
        states = (server.client.execute_command("CLUSTER", "INFO") for server in self.servers)
        return all(b"cluster_state:ok" in state for state in states)
