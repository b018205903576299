"""Nothing here gives up on a peer that is only slow. A test of giving up puts that limit back."""

import pytest

from clients.sdk import watchdog
from clients.sdk.connection import Connection
from race_server.identity import missed_erasures
from race_server.store.archive import archiver, bucket
from race_server.store.redis import durability
from race_server.transport.connections import Heartbeat
from race_server.webhooks import sender
from tests.support.steady_server import PATIENCE


@pytest.fixture(autouse=True)
def _patient_servers():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bucket, "_READ_TIMEOUT", PATIENCE)
        # After a scan that has stalled, the archiver would rest twenty times as long.
        patch.setattr(archiver, "_SCAN_SHARE", 1)
        # Less than the wait for Redis itself, so that a missing replica is named as the cause.
        patch.setattr(durability, "_REPLICA_WAIT_MS", PATIENCE * 750)
        # A node that has stalled for a second would order each new erasure to be scrubbed again.
        patch.setattr(missed_erasures, "uptime", lambda: 0)
        # Another node would take over from a slow sender, and repeat its post.
        patch.setattr(sender, "_CLAIM_LASTS", PATIENCE * 1000)
        yield


@pytest.fixture
def heartbeat():
    """Servers ping silent peers and drop them only in a test that asks for this."""


@pytest.fixture(autouse=True)
def _no_heartbeat(request):
    """A skip of the clock can end the wait for a pong before the ping has even arrived."""
    with pytest.MonkeyPatch.context() as patch:
        if "heartbeat" not in request.fixturenames:
            patch.setattr(Heartbeat, "beat", lambda *_: None)
        yield


@pytest.fixture(autouse=True)
def _patient_clients():
    greet = Connection._greet
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(watchdog, "_QUIET", PATIENCE)
        patch.setattr(Connection, "_greet", lambda self, url, timeout: greet(self, url, PATIENCE))
        yield
