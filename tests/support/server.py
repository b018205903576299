"""Real servers for tests: in the test's own event loop, or as a process to kill and restart."""

import asyncio
import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from race_server.app import Config, serve
from race_server.support.clock import uptime
from tests.support import quick
from tests.support.redis_server import HOST, free_port, wait_until
from tests.support.seeding import by_test
from tests.support.wire import PATIENCE, eventually

ROOT = Path(__file__).parents[2]
FIXED_NOON = datetime(2026, 6, 17, 12, tzinfo=UTC)
FIXED_NOON_MS = int(FIXED_NOON.timestamp()) * 1000


class SkippingClock:
    """Starts at noon on a fixed day, runs at the real rate, and jumps ahead when told to.

    So no test meets midnight unless it means to, and the daily deal is the same in every run.
    """

    def __init__(self):
        self._offset, self._stopped_at = FIXED_NOON_MS - uptime(), None

    def __call__(self):
        return (self._stopped_at or uptime()) + self._offset

    def skip(self, seconds):
        self._offset += round(seconds * 1000)

    def stop(self):
        """From now on only `skip` moves it, so that the times that a test asserts on are exact."""
        self._stopped_at = self._stopped_at or uptime()

    def resume(self):
        """Run on from where it stands. While it is stopped, a push that has to wait never comes."""
        self._offset, self._stopped_at = self() - uptime(), None


def running(store, **settings):
    """`async with running(store_options) as server`. No solver runs unless it is asked for."""
    store = {"redis_prefix" if name == "prefix" else name: value for name, value in store.items()}
    quiet = {"port": 0, "ready_deals": 0, "par": False, "rate_limit": 0}
    return serve(Config(**{**quiet, **store, **settings}))


def registries_of(node):
    return node.matches, node.parties, node.tournaments


def is_at_rest(node):
    return all(
        aggregate.idle and not registry.has_follower_behind(aggregate)
        for registry in registries_of(node)
        for aggregate in registry
    )


async def come_to_rest(server):
    """Wait until its followers have done all that follows from the changes that it has seen."""
    async with asyncio.timeout(PATIENCE):
        while not is_at_rest(server.node):
            await asyncio.sleep(0.001)
            for follower in (x for each in registries_of(server.node) for x in each._followers):
                await follower.catch_up()


def fetch(url, timeout=30):
    """The body of a GET; raises `HTTPError` for an error status."""
    with build_opener(ProxyHandler({})).open(url, timeout=timeout) as response:
        return response.read()


class ServerProcess:
    """`with ServerProcess("--data", folder) as server` runs `skippy serve` with those flags.

    Flags override the defaults here, which are no rate limit and no solver in the background:
    pass `--par` for par. `start()` after `kill()` or `stop()` comes back on the same port.
    A `patient` one waits long for its store, and for the last replies when it is stopped.
    """

    def __init__(
        self, *flags, port=None, module="tests.support.steady_server", env=None, patient=False
    ):
        quick.skip_deployment()
        self.port = port or free_port()
        self.url = f"http://{HOST}:{self.port}/"
        quiet = ("--port", self.port, "--ready-deals", 0, "--no-par", "--rate-limit", 0)
        self._command = [sys.executable, "-m", module, *map(str, (*quiet, *flags))]
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("SKIPPY_")}
        self._seed = tempfile.NamedTemporaryFile()  # noqa: SIM115 - it outlives each process
        # Nodes order their sets differently, as real ones do, but the same way in every run.
        own = {"SEED_FILE": self._seed.name, "PYTHONHASHSEED": str(by_test.randbelow(2**32))}
        self._env = inherited | own | ({"PATIENT": "1"} if patient else {}) | (env or {})
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - it outlives each process
        self._process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    @property
    def pid(self):
        return self._process.pid

    @property
    def output(self):
        """All that it has printed and logged, over every start."""
        descriptor = self._log.fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0).decode(errors="replace")

    def start(self, seed=None):
        """`seed` fixes the secret of a new store. It otherwise depends on the running test."""
        self._launch(seed)
        try:
            self.wait_until_healthy()
        except BaseException:
            self.kill()
            raise
        return self

    def run(self):
        """For a server that should not start; gives the exit status."""
        self._launch()
        try:
            return self._process.wait(60)
        finally:
            self.kill()

    def wait_until_healthy(self):
        wait_until(self._answers, f"the server on port {self.port}")

    async def says(self, text):
        """Wait for this in the output, which is not in step with the sockets."""
        with contextlib.suppress(TimeoutError):
            await eventually(lambda: text in self.output)
        assert text in self.output, self.output

    def kill(self):
        """SIGKILL."""
        if self._process:
            self._process.kill()
            self._process.wait()

    def stop(self):
        """SIGTERM; gives the exit status."""
        self._process.terminate()
        return self._process.wait(30)

    def pause(self):
        self._process.send_signal(signal.SIGSTOP)

    def resume(self):
        self._process.send_signal(signal.SIGCONT)

    def reseed(self, seed):
        """Fix the deals and the tokens that it gives from now on."""
        Path(self._seed.name).write_text(seed)

    def _launch(self, seed=None):
        self.reseed(seed or by_test.token_hex())
        self._process = subprocess.Popen(
            self._command, cwd=ROOT, env=self._env, stdout=self._log, stderr=self._log
        )

    def _answers(self):
        if self._process.poll() is not None:
            raise RuntimeError(f"the server stopped:\n{self.output}")
        with contextlib.suppress(OSError):
            return fetch(f"{self.url}healthz")
