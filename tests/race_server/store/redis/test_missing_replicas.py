import pytest

from race_server.store import StoreError


async def test_a_node_starts_while_a_failover_has_left_too_few_replicas(redis_url, launch):
    store = {"redis": redis_url, "prefix": "missing-replicas"}
    await launch(store)
    server = await launch(store, replicas=1)
    with pytest.raises(StoreError, match="only 0 of 1 replicas"):
        await server.node.store.check()
