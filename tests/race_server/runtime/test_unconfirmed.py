"""A write that the replicas lack can be read, though a failover may still take it back."""

from engine.party.commands import Ban
from race_server.club.ledger import LEDGER
from race_server.store import EMPTY
from tests.support.stores import without_replicas
from tests.support.wire import eventually, race


async def final_of(node, ada, bo):
    terms = {"title": "Cup", "heat_size": 2, "advance": 1, "countdown": 0}
    code = (await ada.ok("create_tournament", **terms))["tournament"]
    for wire in ada, bo:
        await wire.ok("enter", tournament=code)
    await ada.ok("start_tournament", tournament=code)
    heat = (await bo.push("tournament_changed", lambda push: push["match"]))["match"]
    for wire in ada, bo:
        await wire.ok("join", match=heat)
    await ada.push("started")
    return node.tournaments.held(code), node.matches.held(heat)


async def test_a_finish_counts_in_neither_the_ledger_nor_the_party(launch, wires):
    server = await launch()
    node, ada, bo = server.node, await wires(server), await wires(server, "Bo")
    match = node.matches.held(await race(ada, bo))
    party = node.parties.open(match.state.info.party)
    with without_replicas(node, match) as asked_in_vain:
        await ada.ask("end", match=match.code)
        await asked_in_vain(lambda: party.state.closed)
        await node.recorder.wait_until_recorded()
        assert match.state.info.finish and not (await party.ask()).closed
        assert await node.store.heads([LEDGER]) == [EMPTY]
    await eventually(lambda: party.state.closed and not node.matches.leased)
    assert await node.store.heads([LEDGER]) != [EMPTY]


async def test_a_heats_finish_does_not_reach_the_bracket(launch, wires):
    server = await launch()
    node, ada, bo = server.node, await wires(server), await wires(server, "Bo")
    cup, heat = await final_of(node, ada, bo)
    await ada.ok("resign", match=heat.code)
    with without_replicas(node, heat) as asked_in_vain:
        await bo.ask("resign", match=heat.code)
        await asked_in_vain(lambda: cup.state.finish)
        await node.tournament_follower.of_tournaments.catch_up()
        assert heat.state.info.finish and not (await cup.ask()).finish
    await eventually(lambda: cup.state.finish)


async def test_a_cancellation_ends_no_heat(launch, wires):
    server = await launch()
    node, ada, bo = server.node, await wires(server), await wires(server, "Bo")
    cup, heat = await final_of(node, ada, bo)
    with without_replicas(node, cup) as asked_in_vain:
        await ada.ask("cancel_tournament", tournament=cup.code)
        await asked_in_vain(lambda: heat.state.info.finish)
        await node.tournament_follower.of_tournaments.catch_up()
        assert cup.state.cancelled and not (await heat.ask()).info.finish
    await eventually(lambda: heat.state.info.finish)


async def test_a_ban_removes_nobody_from_the_race(launch, wires):
    server = await launch()
    node, ada, bo = server.node, await wires(server), await wires(server, "Bo")
    match = node.matches.held(await race(ada, bo))
    party = node.parties.open(match.state.info.party)

    def is_removed():
        return match.state.seat_of(bo.player).removed

    with without_replicas(node, party) as asked_in_vain:
        party.submit([Ban(ada.player, bo.player)])
        await eventually(lambda: party.state.person(bo.player).banned_by)
        await asked_in_vain(is_removed)
        await node.party_follower.of_parties.catch_up()
        await match.ask()
        assert not is_removed()
    await eventually(is_removed)
