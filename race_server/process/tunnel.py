"""`--share`: keeps a tunnel's program running, and tells the nodes its address."""

import asyncio
import contextlib
import ctypes
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

from race_server.process import listening, tunnel_guard
from race_server.process.config import Config, StartError
from race_server.process.tunnel_output import TunnelOutput
from race_server.process.tunnel_program import own_tunnel, quick_tunnel
from race_server.support import logger

_OPENING_SECONDS = 45
# With --public-url a program need print no address, and has only to last this long.
_SILENT_SECONDS = 2
# The wait before a restart doubles up to the longest. A run that lasts as long resets it.
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 30


class TunnelEnd:
    """Where a tunnel meets the nodes. It can be handed to a worker process as that starts.

    The tunnel has a port of its own, so that no header can make a visitor seem local.
    """

    def __init__(self) -> None:
        self.listener = listening.listen("127.0.0.1", 0)
        self.port: int = self.listener.getsockname()[1]
        self._url = multiprocessing.RawArray(ctypes.c_char, 512)

    @property
    def url(self) -> str | None:
        """The tunnel's address, or None while it is down."""
        return bytes(self._url.value).decode() or None

    @url.setter
    def url(self, url: str | None) -> None:
        self._url.value = (url or "").encode()


class Tunnel:
    """Runs the program for as long as its `with` block lasts, and again whenever it ends.

    Once it has `opened`, `on_change` is called in a thread whenever friends gain or lose the way
    in, with the address or None.
    """

    def __init__(self, config: Config) -> None:
        self.on_change: Callable[[str | None], None] = lambda _: None
        self._config = config
        self._closing, self._ended = threading.Event(), threading.Event()
        self._starting = threading.Lock()
        self._thread = threading.Thread(target=self._keep_running, daemon=True)

    def __enter__(self) -> Self:
        self.end = TunnelEnd()
        with contextlib.ExitStack() as on_failure:
            on_failure.enter_context(self.end.listener)
            command, port = self._config.share_command, self.end.port
            self._program = own_tunnel(command, port) if command else quick_tunnel(port)
            self._guard = self._start()
            on_failure.pop_all()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._starting:
            self._closing.set()
            assert self._guard.stdin
            self._guard.stdin.close()
        self._guard.wait()
        self._thread.join(0.5)
        if self._thread.is_alive() and sys.platform != "win32":
            # The program's output is still open, so somebody has killed its guard.
            with contextlib.suppress(OSError):
                os.killpg(self._guard.pid, signal.SIGKILL)
        self.end.listener.close()

    @property
    def problem(self) -> str:
        """What the program has said about why the tunnel is not open. It may be empty."""
        return "; ".join(self._output.errors.copy())

    async def opened(self, give_up: Callable[[], bool] = lambda: False) -> None:
        """Wait until friends can get in. Raises `StartError` if the program ends or is too slow."""
        has_address = bool(self._config.share_command and self._config.public_url)
        started = time.monotonic()
        while not (self.end.url or give_up()):
            output, waited = self._output, time.monotonic() - started
            if self._ended.is_set():
                raise self._failure("ended before the tunnel was open")
            if has_address and (
                output.connected if output.is_cloudflared else waited > _SILENT_SECONDS
            ):
                return
            if waited > _OPENING_SECONDS:
                raise self._failure(
                    f"could not connect to Cloudflare in {_OPENING_SECONDS} s "
                    "(the network must let it out on TCP port 7844)"
                    if output.is_cloudflared and not output.connected
                    else f"printed no address like https://NAME in {_OPENING_SECONDS} s"
                )
            await asyncio.sleep(0.05)

    def _failure(self, what: str) -> StartError:
        said = f". It said: {self.problem}" if self.problem else ""
        return StartError(f"can't share: {self._program.name} {what}{said}")

    def _start(self) -> subprocess.Popen[bytes]:
        self._output = TunnelOutput(is_cloudflared=Path(self._program.name).stem == "cloudflared")
        # In a process group of its own, which Ctrl-C does not reach: it ends after the drain.
        return subprocess.Popen(
            [sys.executable, "-I", "-S", tunnel_guard.__file__, *self._program.command],
            env=self._program.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def _keep_running(self) -> None:
        pause = _FIRST_PAUSE
        while True:
            started = time.monotonic()
            with self._guard as guard:
                self._follow(guard)
            self._ended.set()
            if self._closing.is_set():
                return
            self._publish(None)
            if time.monotonic() - started > _LONGEST_PAUSE:
                pause = _FIRST_PAUSE
            if self._closing.wait(pause):
                return
            logger.warning("the tunnel ended, and is started again", said=self.problem)
            pause = min(2 * pause, _LONGEST_PAUSE)
            with self._starting:
                if self._closing.is_set():
                    return
                self._guard = self._start()

    def _follow(self, guard: subprocess.Popen[bytes]) -> None:
        """Publish what the program says, until it ends. An expired tunnel's program is ended."""
        assert guard.stdin and guard.stdout
        for line in guard.stdout:
            if self._closing.is_set():
                continue
            if error := self._output.read(line):
                logger.warning("the tunnel is not connected", said=error)
            self._publish(self._output.url)
            if self._output.expired:
                guard.stdin.close()

    def _publish(self, url: str | None) -> None:
        if url != self.end.url:
            self.end.url = url
            self.on_change(url)
