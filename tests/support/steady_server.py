"""`skippy serve`, set up so that neither chance nor a busy machine changes what a test sees."""

import os
import sys
from pathlib import Path

from race_server.club import queries
from race_server.gateway import gateway
from race_server.process import command, wiring
from race_server.runtime.follower import Follower
from race_server.site import previews
from race_server.store import common
from race_server.support.clock import SteadyClock, uptime
from tests.support.searches import at_full_priority
from tests.support.seeding import SeededSecrets

PATIENCE = 20


def wait_patiently(patch):
    """Tests read a page straight after a change, and a busy machine must not make it an old one.

    A server waits a second or two for its followers, and then answers with what it has.
    """
    patch(queries, "WAIT_SECONDS", PATIENCE)
    patch(previews, "_PATIENCE_SECONDS", PATIENCE)
    patch(Follower.catch_up, "__defaults__", (PATIENCE,))


def wait_for_the_store(patch):
    """A store that is slow to answer is on a busy machine, unless the test has harmed it.

    A module that is imported later takes its timeout from `common`.
    """
    users = "sqlite.connection", "redis.endpoint", "redis.scanning", "redis.subscription"
    for module in (common, *(sys.modules.get(f"race_server.store.{name}") for name in users)):
        if module:
            patch(module, "TIMEOUT", PATIENCE)


def start_clock_at(moment, patch):
    """The server's clock starts at these milliseconds since the epoch, whatever the real date."""
    offset = moment - uptime()
    patch(wiring, "SteadyClock", lambda _: SteadyClock(lambda: uptime() + offset))


if __name__ == "__main__":
    at_full_priority(setattr)
    wait_patiently(setattr)
    if os.environ.get("PATIENT"):
        wait_for_the_store(setattr)
        gateway._DRAIN_SECONDS = PATIENCE
    if moment := os.environ.get("CLOCK_STARTS_AT"):
        start_clock_at(int(moment), setattr)
    SeededSecrets(Path(os.environ["SEED_FILE"]).read_text).install(setattr)
    sys.exit(command.main())
