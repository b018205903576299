import asyncio
from unittest import mock

from engine.game import Move
from engine.race.commands import Play
from race_server.runtime import committer
from race_server.runtime.aggregate import BATCH
from tests.support.wire import eventually, race


async def test_a_flood_of_moves_is_stored_in_order_and_in_bounded_batches(node, wires, monkeypatch):
    monkeypatch.setattr(committer, "_DECIDING", 60)
    ada, store = await wires(node), node.node.store
    matches = [node.node.matches.open(await race(ada)) for _ in range(3)]
    sizes, append = [], store.append

    async def counting(appends):
        sizes.append(sum(len(each.entries) for each in appends))
        return await append(appends)

    store.append = counting
    shuffle = [Move("t1", "c1"), *[Move("c1", "c2"), Move("c2", "c1")] * BATCH]
    counts = (BATCH // 2, 2 * BATCH + 1, BATCH // 2)
    await asyncio.gather(
        *(
            match.ask(Play(ada.player, n, (move,), False))
            for match, count in zip(matches, counts, strict=True)
            for n, move in enumerate(shuffle[:count], 1)
        )
    )
    assert tuple(match.state.seat_of(ada.player).run.n for match in matches) == counts
    assert max(sizes) == BATCH


async def test_a_move_waits_for_company_only_in_a_crowd_and_never_for_a_face(node, wires):
    """The node's own committer is left aside, so that the test says when it ticks."""
    services, (ada, *others) = node.node, [await wires(node) for _ in range(committer.CROWD)]
    held = committer.Committer(services.store, services.clock, services.metrics, services.tasks)
    match = services.matches.open(await race(ada, *others))
    await eventually(lambda: match.idle)
    match._services = match._services._replace(request_commit=held.add, hurry_commit=held.hurry)
    with mock.patch.object(committer, "LINGER", 3600):
        await ada.play(match.code, ["t1-c1"])
        await ada.play(match.code, ["c1-c2"], n=1)
        held.tick()
        waiting = await ada.send("move", match=match.code, n=3, moves=["c2-c1"])
        await eventually(lambda: match.backlog)
        await others[0].ok("leaderboard")
        assert match.backlog == 1
        await others[0].play(match.code, ["s-w"])
        assert (await ada.reply(waiting))["n"] == 3
