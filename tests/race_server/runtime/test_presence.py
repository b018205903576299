from race_server.runtime.presence import Presence
from race_server.store import open_store


async def test_only_a_node_that_stays_silent_loses_its_sessions(tmp_path, clock):
    store = await open_store(data=tmp_path)
    ours, theirs = Presence(store, clock), Presence(store, clock)
    session = theirs.new_session()

    async def is_alive_after_a_beat():
        await ours.beat()
        return ours.is_alive(None, session)

    assert await is_alive_after_a_beat(), "it may have started since"
    await theirs.beat()
    assert await is_alive_after_a_beat()
    clock.skip(60)  # the store was away, and this node is the first one back
    assert [await is_alive_after_a_beat() for _ in range(3)] == [True, True, False]
    await store.close()
