"""A connection's subscriptions end with it, whichever kind of aggregate they are to."""

import asyncio
from unittest import mock

from race_server.parties.visits import Visits
from tests.support.wire import eventually, lobby


def followed(node):
    return {each.log for each in node.node.runtime if each.observer or each.present}


async def test_closing_leaves_every_match_party_and_tournament(node, wires):
    ada, bo = await wires(node), await wires(node, "Bo")
    code = await lobby(ada)
    party = (await bo.ok("watch", match=code))["party"]
    cup = (await bo.ok("create_tournament", title="Cup"))["tournament"]
    await bo.ok("tournament", tournament=cup, follow=True)
    assert followed(node) == {f"match:{code}", f"party:{party}", f"tournament:{cup}"}
    await bo.close()
    await eventually(lambda: followed(node) == {f"match:{code}", f"party:{party}"})
    await ada.ok("leave", match=code)
    assert not followed(node)


async def test_a_refused_or_overtaken_join_leaves_nothing_behind(node, wires):
    ada, go_on, visit = await wires(node), asyncio.Event(), Visits.visit
    await ada.refused("not_found", "join", match="ZZZZZZ")
    assert not followed(node)

    async def slow_visit(*arguments):
        await go_on.wait()
        return await visit(*arguments)

    code = (await ada.ok("create", seed="any"))["match"]
    (dispatcher,) = node.gateway.dispatchers.values()
    with mock.patch.object(Visits, "visit", slow_visit):
        await ada.send("join", match=code)
        await eventually(lambda: followed(node))
        await ada.close()
        await eventually(lambda: dispatcher.caller.gone)
        go_on.set()
        await eventually(lambda: not dispatcher.unanswered)
    assert not followed(node) and not node.node.matches.held(code).state.seats
