"""What a server does by itself, with or without anyone connected."""

from race_server.matches.match_log import MATCH_LOG
from race_server.matches.match_type import MATCH_LEASES
from tests.conformance import SEED, WIN
from tests.support.server import running
from tests.support.wire import eventually, lobby, race, row


async def stored_finish(server, code):
    """Waits on the log, since asking the server would wake the match."""

    async def finish():
        race, _ = await MATCH_LOG.load(server.node.store, code)
        return race.info.finish

    return await eventually(finish)


async def is_settled(server, code):
    return await server.node.store.get(MATCH_LEASES, [code]) == [None]


async def test_the_countdown_the_grace_and_the_time_limit(node, wires, clock):
    ada, bo = await wires(node), await wires(node, "Bo")
    code = await race(ada, bo, countdown=60, grace=100)
    await ada.refused("wrong_phase", "move", match=code, n=1, moves=WIN[:1])
    clock.skip(60)
    started = await bo.push("started")
    assert started["starts_at"] == (await bo.push("countdown"))["starts_at"]
    await ada.play(code, WIN)
    await bo.push("progress", lambda push: push["ends_at"] < started["ends_at"])
    clock.skip(100)
    finished = await bo.push("finished")
    assert (finished["reason"], finished["standings"][1]["status"]) == ("grace", "timed_out")
    await race(ada)
    clock.skip(1200)
    await ada.push("finished", lambda push: push["reason"] == "time_limit")


async def test_a_lobby_that_nobody_joins_leaves_memory_and_expires(
    launch, store_options, wires, clock
):
    server = await launch(store_options)
    ada = await wires(server)
    code = (await ada.ok("create", seed=SEED, public=True))["match"]
    assert [each["match"] for each in (await ada.ok("races"))["races"]] == [code]

    def is_dropped():
        """The clock keeps running, since the match's party may use it once more."""
        clock.skip(1)
        return not len(server.node.matches)

    clock.skip(31)
    await eventually(is_dropped)
    assert (await ada.ok("races"))["races"] == []
    clock.skip(3600)
    assert (await stored_finish(server, code)).reason == "expired"
    await eventually(lambda: is_settled(server, code))
    await eventually(is_dropped)


async def test_the_next_player_is_host_at_once_or_after_a_minute_away(node, wires, clock):
    ada, bo, cy = [await wires(node, name) for name in ("Ada", "Bo", "Cy")]
    code = await lobby(ada, bo, cy)
    await ada.ok("leave", match=code)
    await cy.push("lobby", lambda push: push["host"] == bo.player and push["total"] == 2)
    await bo.close()
    await cy.push("lobby", lambda push: row(push, bo).get("connected") is False)
    clock.skip(30)
    assert (await cy.ok("look", match=code))["host"] == bo.player
    clock.skip(30)
    await cy.push("lobby", lambda push: push["host"] == cy.player)


async def test_a_host_who_only_watches_stays_host(node, wires, clock):
    ada, bo = await wires(node), await wires(node, "Bo")
    code = (await ada.ok("create", seed=SEED, countdown=0))["match"]
    await ada.ok("watch", match=code)
    await bo.ok("join", match=code)
    clock.skip(120)
    await ada.ok("start", match=code)
    assert (await ada.push("started"))["board"]


async def test_a_race_ends_and_leaves_the_listing_after_a_restart(store_options, wires, clock):
    async with running(store_options, clock=clock) as server:
        ada = await wires(server)
        code = await race(ada, countdown=60, public=True)
        await lobby(ada)
        (listed,) = (await ada.ok("races"))["races"]
        assert (listed["phase"], listed["host_name"], listed["total"]) == ("countdown", "Ada", 1)
    clock.skip(60 + 1200)
    async with running(store_options, clock=clock) as server:
        assert (await stored_finish(server, code)).reason == "time_limit"
        assert (await (await wires(server)).ok("races"))["races"] == []


async def test_a_race_that_another_node_listed_is_unlisted_at_its_finish(tmp_path, wires):
    def frozen():
        return 1_800_000_000_000

    async with running({"data": tmp_path}, clock=frozen) as server:
        ada = await wires(server)
        code = await race(ada, public=True)
        assert (await ada.ok("races"))["races"]
    async with running({"data": tmp_path}, clock=frozen) as server:
        ada = await wires(server, token=ada.token)
        await ada.ok("end", match=code)
        assert (await ada.ok("races"))["races"] == []


async def test_finished_matches_are_kept_unless_a_retention_is_set(store_options, wires, clock):
    async with running(store_options, clock=clock) as server:
        ada = await wires(server)
        old = await race(ada)
        await ada.ok("resign", match=old)
        await eventually(lambda: is_settled(server, old))
        clock.skip(10 * 86_400)
        recent = await race(ada)
        await ada.ok("resign", match=recent)
        await eventually(lambda: is_settled(server, recent))
        await ada.ok("record", match=old)
    async with running(store_options, clock=clock, retention_days=7) as server:
        ada = await wires(server)

        async def old_is_gone():
            return (await MATCH_LOG.load(server.node.store, old))[0] is None

        await eventually(old_is_gone)
        await ada.refused("not_found", "look", match=old)
        await ada.ok("record", match=recent)
