"""`skippy serve` on a durable Redis of its own, which it starts and stops: `make run-redis`.

Arguments go to `skippy serve`. Redis keeps its files in the folder `redis` under `--data`, and
listens only on a Unix socket there, so no other user of the machine can reach it.
"""

import argparse
import contextlib
import fcntl
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import redis
from platformdirs import user_data_path
from redis.backoff import NoBackoff
from redis.retry import Retry

from race_server.process.command import main as serve
from race_server.store.redis.status import REQUIRED

_SOCKET = "redis.sock"
_LONGEST_SOCKET_PATH = 100  # bytes: macOS allows 104, and Linux 108
_POLL_SECONDS = 0.05


def main() -> int:
    parser = argparse.ArgumentParser("make run-redis", add_help=False, allow_abbrev=False)
    parser.add_argument("--data", type=Path, default=os.environ.pop("SKIPPY_DATA", None) or None)
    parser.add_argument("--redis")
    own, arguments = parser.parse_known_args()
    if own.redis:
        sys.exit('skippy: for a Redis of your own, use make run ARGS="--redis URL"')
    if {"-h", "--help"} & set(arguments):
        return serve(arguments, "skippy serve")
    data = own.data or user_data_path("skippy-race", appauthor=False)
    folder = data.expanduser().absolute() / "redis"

    # Until the server takes these over, they must unwind the stack too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    signal.signal(signal.SIGINT, lambda *_: sys.exit(0))
    signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    try:
        with _claimed(folder), _short_path(folder / _SOCKET) as socket, _running(folder, socket):
            os.environ["SKIPPY_REDIS"] = url = f"unix://{quote(str(socket))}"
            print(f"Redis keeps its data in {folder}. Other commands take --redis {url}")
            return serve(arguments, "skippy serve")
    except OSError as error:
        sys.exit(f"skippy: can't run Redis in {folder}: {error.strerror}")


@contextlib.contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """Two Redis servers in one folder would ruin each other's files."""
    folder.parent.mkdir(0o700, parents=True, exist_ok=True)
    folder.mkdir(0o700, exist_ok=True)
    folder.chmod(0o700)
    lock = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit(f"skippy: a server is using {folder}: stop it, or give another --data")
        yield
    finally:
        os.close(lock)


@contextlib.contextmanager
def _short_path(socket: Path) -> Iterator[Path]:
    if len(os.fsencode(socket)) <= _LONGEST_SOCKET_PATH:
        yield socket
        return
    with tempfile.TemporaryDirectory(prefix="skippy-", dir="/tmp") as short:
        (link := Path(short, _SOCKET)).symlink_to(socket)
        yield link


@contextlib.contextmanager
def _running(folder: Path, socket: Path) -> Iterator[None]:
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if not program:
        sys.exit("skippy: install redis-server or valkey-server, or use make run")
    client = redis.Redis(unix_socket_path=str(socket), retry=Retry(NoBackoff(), 0))
    # One is left over if only the server was killed. It has closed its files once it hangs up.
    with contextlib.suppress(redis.ConnectionError):
        client.shutdown()

    settings = {**REQUIRED, "save": "", "port": "0", "unixsocket": _SOCKET, "logfile": "redis.log"}
    flags = [word for name, value in settings.items() for word in (f"--{name}", value)]
    process = subprocess.Popen(
        [program, *flags],
        cwd=folder,
        umask=0o077,
        stdin=subprocess.DEVNULL,
        # Ctrl-C goes to both, and Redis must outlast the server's last writes.
        preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT]),
    )
    try:
        while not _answers(client):
            if process.poll() is not None:
                sys.exit(f"skippy: Redis did not start: see {folder / 'redis.log'}")
            time.sleep(_POLL_SECONDS)
        client.close()
        yield
    finally:
        process.terminate()
        process.wait()


def _answers(client: redis.Redis) -> bool:
    try:
        return bool(client.ping())
    except redis.ConnectionError:  # which "still loading" is too
        return False


if __name__ == "__main__":
    sys.exit(main())
