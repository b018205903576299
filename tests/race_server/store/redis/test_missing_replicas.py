import pytest

from race_server.store import StoreError
from tests.support.server import running
from tests.support.stores import brief_replica_wait


async def test_a_node_starts_while_a_failover_has_left_too_few_replicas(redis_url, launch):
    store = {"redis": redis_url, "prefix": "missing-replicas"}
    await launch(store)
    with brief_replica_wait():
        async with running(store, replicas=1) as server:
            with pytest.raises(StoreError, match="only 0 of 1 replicas"):
                await server.node.store.check()
