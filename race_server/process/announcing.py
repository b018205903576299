"""What a server prints for whoever started it: where it is, and who can reach it."""

import asyncio
import contextlib
import sys
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from race_server.parties.indexes import last_party
from race_server.process.config import Config
from race_server.process.listening import is_in_container
from race_server.process.tunnel import Tunnel
from race_server.store import Store, StoreError
from race_server.support import logger
from race_server.support.qr import qr_lines
from race_server.tournaments.indexes import unfinished

_BLACK_ON_WHITE = "\x1b[30;107m{}\x1b[0m"
_TOURNAMENTS_SHOWN = 5

StoreWork = Callable[[Store], Coroutine[Any, Any, None]]
# Called in the tunnel's thread.
WithStore = Callable[[StoreWork], object]


async def announce(
    config: Config,
    store: Store,
    url: str,
    lan_url: str | None,
    tunnel: Tunnel | None,
    later: WithStore | None = None,
) -> None:
    """Print the addresses now, and the tunnel's again whenever it changes.

    A caller whose loop or store will have closed by then gives a way to read the store `later`.
    """
    loop = asyncio.get_running_loop()
    with_store = later or (lambda work: asyncio.run_coroutine_threadsafe(work(store), loop))

    def announce_change(friends: str | None) -> None:
        # Output that has been closed must not keep the tunnel from being restarted.
        with contextlib.suppress(OSError):
            if friends:
                print(
                    "The tunnel is back. If its address is new, send your friends the link again."
                )
                _invite(friends)
                with_store(partial(_invite_back, config, url, friends))
            else:
                print("The tunnel is down, so friends are cut off. Opening it again.", flush=True)

    print(f"Skippy Race is at {url}")
    if tunnel:
        tunnel.on_change = announce_change
        if friends := tunnel.end.url or config.public_url:
            _invite(friends)
            await _invite_back(config, url, friends, store)
        else:
            announce_change(None)
    elif friends := config.public_url or lan_url:
        print(f"Friends can join at {friends}")
    elif is_in_container():
        print("Set SKIPPY_PUBLIC_URL to the address that friends use, so that webhooks have links.")
    elif _is_loopback(url):
        print(
            "Only this computer can reach it: --host 0.0.0.0 lets your network in,",
            "and --share (make share) lets in friends anywhere.",
        )
    if config.archive:
        print(f"Archive: {config.archive}")
    print(f"Store: {store.description}", flush=True)
    try:
        for warning in await store.warnings():
            logger.warning("the store slows the server down", reason=warning)
    except StoreError as error:
        # The server is serving by now, and sits out an outage.
        logger.warning("the store's settings could not be checked", reason=str(error))


async def _invite_back(config: Config, url: str, friends: str, store: Store) -> None:
    """The link that a group had last time died with that tunnel's address."""
    pages = {}
    if party := await last_party(store):
        pages[f"party/{party.code}"] = "The last party"
    for each in await unfinished(store, _TOURNAMENTS_SHOWN):
        stage = "sign-up for the tournament" if each.phase == "signup" else "running tournament"
        pages[f"t/{each.code}"] = f"The {stage} {each.code}"
    for path, name in pages.items():
        print(f"{name} is now at {friends.rstrip('/')}/{path}")
    if pages and config.shares_by_own_port and _is_loopback(url):
        print(f"Keep {url}{next(iter(pages))} open, to confirm who your friends are.")
    sys.stdout.flush()


def _is_loopback(url: str) -> bool:
    return url.startswith(("http://127.", "http://[::1]"))


def _invite(url: str) -> None:
    style = _BLACK_ON_WHITE if sys.stdout.isatty() else "{}"
    with contextlib.suppress(UnicodeEncodeError):
        print("\n".join(map(style.format, qr_lines(url))))
    print(f"Friends can join at {url}")
    print("Anyone with that address can get in. It may take a moment to work.", flush=True)
