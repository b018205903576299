import asyncio

from engine.game import Move
from engine.race.commands import Play
from race_server.runtime import committer
from race_server.runtime.aggregate import BATCH
from tests.support.wire import race


async def test_a_flood_of_moves_is_stored_in_order_and_in_bounded_batches(node, wires, monkeypatch):
    monkeypatch.setattr(committer, "_TIME_TO_DECIDE", 60)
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
