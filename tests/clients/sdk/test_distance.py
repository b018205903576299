"""A server that is far away."""

import time

from engine.game import DRAW, FACE_DOWN, deal
from tests.conformance import SEED
from tests.support.racing import start_race
from tests.support.wire import eventually

STOCK = deal(SEED).stock


async def test_a_drawn_face_needs_no_reply(connect, proxy):
    [seat] = await start_race(await connect(url=proxy.url))
    proxy.delay = 0.2
    assert seat.board == deal(SEED).board
    for _ in range(4):
        seat.play(DRAW)
    assert (seat.board.pile("w"), seat.pending) == ((*STOCK[:3], FACE_DOWN), 4)
    await seat.settled()
    assert seat.board.pile("w") == STOCK[:4] and seat.lag >= 0.19

    # What is played on those faces outlasts a refusal before it and a lost connection after it.
    seat.play(*["t1-c1", *["c1-c2", "c2-c1"] * 100])
    await seat.settled()
    assert seat.refusal.code == "limit"
    proxy.drop_replies()
    seat.play(DRAW)
    seat.undo()
    seat.play(DRAW)
    seat.play("w-c1")
    await proxy.dropped.wait()
    proxy.delay = 0
    proxy.cut()
    seat.play(DRAW)
    shown = seat.board
    assert (shown.top("c1"), shown.top("w")) == STOCK[4:6]
    await seat.settled()
    assert (seat.board, seat.refusal) == (shown, None)


async def test_lag_grows_while_a_reply_is_missing_and_is_soon_forgotten(connect, proxy):
    skipped = 0
    client = await connect(url=proxy.url, clock=lambda: time.monotonic() + skipped)
    [seat] = await start_race(client)
    assert seat.lag == 0
    seat.play(DRAW)
    skipped += 100
    assert seat.lag >= 100
    await seat.settled()
    assert seat.lag >= 100
    skipped += 5
    assert seat.lag == 0


async def test_a_step_of_the_servers_clock_is_no_lag(connect, clock):
    client = await connect()
    [seat] = await start_race(client)
    # Only the move is held back, so the pings that set the clock are answered.
    send, before = client._connection.send, client.now()
    client._connection.send = lambda sent, then: sent["type"] == "move" or send(sent, then)
    seat.play(DRAW)
    clock.skip(600)
    await eventually(lambda: client.now() >= before + 500_000)
    assert seat.pending == 1 and seat.lag < 300
