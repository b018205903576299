"""`--workers`: several nodes that take connections from one listening socket."""

import contextlib
import multiprocessing
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from race_server.admin.restoring import require_fully_restored
from race_server.process import listening, log_output
from race_server.process.announcing import StoreWork, announce
from race_server.process.config import Config, ProcessConfig, StartError
from race_server.process.running import STOP_SIGNALS, run_loop, serve_until_stopped
from race_server.process.tunnel import Tunnel, TunnelEnd
from race_server.runtime.server_log import load_secret
from race_server.store import StoreError
from race_server.support import logger
from race_server.support.metrics import SharedValues

# Seconds before a worker that died is replaced, so that one that can't start does not spin.
_RESTART_PAUSE = 0.5


def supervise(config: ProcessConfig) -> None:
    """Keep the workers running until a signal says stop, then let each of them drain."""
    stopping = threading.Event()
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: stopping.set())
    with (
        listening.listen(config.host, config.port) as listener,
        Tunnel(config) if config.shares else contextlib.nullcontext() as tunnel,
    ):
        if tunnel:
            run_loop(tunnel.opened(give_up=stopping.is_set))
        if stopping.is_set():
            return
        run_loop(_check_store(config, listener, tunnel))
        arguments = config, listener, tunnel.end if tunnel else None
        metrics = SharedValues(config.workers)

        def start(position: int) -> BaseProcess:
            context = multiprocessing.get_context("spawn")
            worker = context.Process(target=_work, args=(*arguments, metrics, position))
            with _without_ctrl_c():
                worker.start()
            return worker

        workers = [start(position) for position in range(config.workers)]
        while not stopping.is_set():
            wait([worker.sentinel for worker in workers], timeout=0.2)
            for position, worker in enumerate(workers):
                if not worker.is_alive() and not stopping.is_set():
                    logger.warning("a worker died", pid=worker.pid, status=worker.exitcode)
                    time.sleep(_RESTART_PAUSE)
                    workers[position] = start(position)
        listener.close()
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join()


@contextlib.contextmanager
def _without_ctrl_c() -> Iterator[None]:
    """A worker started here inherits a blocked SIGINT, so Ctrl-C can't break into its imports.

    This process gets the signal afterwards, and stops its workers with SIGTERM.
    """
    assert sys.platform != "win32"
    # Starting this helper of `multiprocessing` unblocks the signal.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


async def _check_store(config: Config, listener: socket.socket, tunnel: Tunnel | None) -> None:
    try:
        store = await config.open_store()
        try:
            await require_fully_restored(store)
            await load_secret(store)
            urls = listening.local_url(listener), listening.lan_url(listener)
            await announce(config, store, *urls, tunnel, partial(_with_own_store, config))
        finally:
            await store.close()
    except StoreError as error:
        raise StartError(str(error)) from None


def _with_own_store(config: Config, work: StoreWork) -> None:
    """The supervisor keeps no store open. An outage only means that the work is left undone."""

    async def run() -> None:
        store = await config.open_store()
        try:
            await work(store)
        finally:
            await store.close()

    with contextlib.suppress(StoreError, StartError):
        run_loop(run())


def _work(
    config: ProcessConfig,
    listener: socket.socket,
    tunnel_end: TunnelEnd | None,
    metrics: SharedValues,
    position: int,
) -> None:
    metrics.use_row(position)
    log_output.log_to_stderr(config.log_format)
    try:
        run_loop(serve_until_stopped(config, listener, _stop_with_parent, tunnel_end))
    except StartError as error:
        logger.warning("a worker can't start", reason=str(error))
        sys.exit(1)


def _stop_with_parent(stop: Callable[[], None]) -> None:
    """Call `stop` when the parent dies, or this worker would keep the port from the next server."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            stop()

    threading.Thread(target=watch, daemon=True).start()
