"""A real Redis on a free loopback port, which a test can kill, pause and start again."""

import contextlib
import secrets
import signal
import socket
import subprocess
import time
from collections import deque
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.support.needs import need

HOST = "127.0.0.1"
# Below the ports that the system gives to connections, which could take one from a killed server.
_PORTS = range(11_000, 32_000)
_given, _reservations = set(), deque(maxlen=100)


def free_port():
    """Its UDP twin stays bound for a while, so that tests in other processes pass it over."""
    while True:
        port = secrets.choice(_PORTS)
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind((HOST, port))
            if port not in _given:
                _given.add(port)
                _reserve(port)
                return port


def _reserve(port):
    with contextlib.ExitStack() as on_failure:
        twin = on_failure.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        twin.bind((HOST, port))
        on_failure.pop_all()
    if len(_reservations) == _reservations.maxlen:
        _reservations.popleft().close()
    _reservations.append(twin)


def wait_until(condition, what, timeout=60):
    """Poll until `condition` gives something true, taking Redis's errors as "not yet"."""
    deadline = time.monotonic() + timeout
    while time.monotonic() < deadline:
        with contextlib.suppress(redis.RedisError):
            if result := condition():
                return result
        time.sleep(0.02)
    raise TimeoutError(f"gave up waiting for {what}")


class RedisServer:
    """`with RedisServer(folder, "maxmemory 1mb") as server:` runs one with those config lines.

    Every write is synced, so `start()` after `kill()` brings back the same data on the same port.
    `client` is a synchronous redis-py client, for looking and meddling.
    """

    arguments = ()
    defaults = ("appendonly yes", "appendfsync always", 'save ""', "repl-diskless-sync-delay 0")

    def __init__(self, folder, *config, password=None):
        self.folder = Path(folder)
        self.port = free_port()
        self.url = f"redis://{f':{password}@' if password else ''}{HOST}:{self.port}"
        self.client = redis.Redis(
            HOST,
            self.port,
            password=password,
            protocol=2,
            socket_timeout=10,
            retry=Retry(NoBackoff(), 0),
        )
        self._process = None
        self.folder.mkdir(parents=True, exist_ok=True)
        lines = [f"bind {HOST}", f"port {self.port}", *self.defaults, *config]
        if password:
            lines.append(f"requirepass {password}")
        (self.folder / "redis.conf").write_text("\n".join(lines) + "\n")

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    @property
    def pid(self):
        return self._process.pid

    def start(self):
        command = [need("redis-server", "valkey-server"), "./redis.conf", *self.arguments]
        with (self.folder / "redis.log").open("ab") as log:
            self._process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        try:
            wait_until(self._answers, f"Redis on port {self.port}")
        except BaseException:
            self.kill()
            raise
        return self

    def kill(self):
        """SIGKILL."""
        if self._process:
            self._process.kill()
            self._process.wait()
        self.client.connection_pool.disconnect()

    def restart(self):
        self.kill()
        self.start()

    def pause(self):
        self._process.send_signal(signal.SIGSTOP)

    def resume(self):
        self._process.send_signal(signal.SIGCONT)

    def is_replicating(self):
        """Whether it has a replica that has finished its first copy, or is such a one."""
        info = self.client.info("replication")
        return info.get("master_link_status") == "up" or "online" in str(info.get("slave0"))

    def _answers(self):
        if self._process.poll() is not None:
            raise RuntimeError(f"Redis stopped:\n{(self.folder / 'redis.log').read_text()}")
        return self.client.ping()
