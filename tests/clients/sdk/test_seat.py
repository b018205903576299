import pytest

from clients.sdk import Client, Refused
from engine.game import DRAW, FACE_DOWN, IllegalMove, Move, NotationError, deal
from tests.conformance import SEED, WIN
from tests.support.racing import board_after, play_line, start_race


async def test_a_move_shows_at_once_and_a_secret_card_with_its_reply(connect):
    [seat] = await start_race(await connect(), undo="safe")
    seat.play(DRAW)
    seat.play("t1-c1")
    assert (seat.board.top("w"), seat.pending) == (FACE_DOWN, 2)
    assert seat.board.top("c1") == deal(SEED).board.top("t1")
    await seat.settled()
    assert seat.board == deal(SEED).play_all(deal(SEED).board, [DRAW, Move("t1", "c1")])


async def test_a_race_to_the_end(connect):
    ada, bo = await start_race(await connect(), await connect("Bo"))
    await play_line(bo, WIN[:30])
    await bo.resign()
    await play_line(ada, WIN)
    await bo.until(lambda: bo.phase == "finished")
    assert [(row.name, row.status, row.moves) for row in bo.standings] == [
        ("Ada", "finished", len(WIN)),
        ("Bo", "resigned", 30),
    ]
    assert (bo.seed, bo.reason, bo.you.place) == (SEED, "done", 2)
    assert ada.board.won and not ada.racing
    with pytest.raises(Refused, match="over"):
        ada.undo()


async def test_an_undo_takes_back_a_gesture_with_its_autoplay(connect):
    [seat] = await start_race(await connect())
    seat.play("t1-c1", "t2-c2")
    seat.play("t3-c3", DRAW, auto=True)
    seat.undo()
    assert seat.board == board_after(0) and not seat.can_undo
    await seat.settled()
    assert seat.board == board_after(0) and seat.refusal is None


@pytest.mark.parametrize(("policy", "can_undo"), [("safe", [True, False]), ("off", [False, False])])
async def test_the_undo_policy_is_known_without_asking(connect, policy, can_undo):
    [seat] = await start_race(await connect(), undo=policy)
    for move, expected in zip(("t1-c1", DRAW), can_undo, strict=True):
        seat.play(move)
        assert seat.can_undo == expected
    with pytest.raises(IllegalMove, match="in this race"):
        seat.undo()


@pytest.mark.parametrize("moves", [("t1-c1", "t2-c1"), (DRAW, "t1-c1"), ("t1-c1", "t1 to c2")])
async def test_a_bad_gesture_changes_nothing(connect, moves):
    [seat] = await start_race(await connect())
    with pytest.raises((IllegalMove, NotationError)):
        seat.play(*moves)
    assert (seat.board, seat.pending) == (board_after(0), 0)


async def test_a_refusal_takes_back_the_actions_behind_it(connect):
    [seat] = await start_race(await connect())
    seat.play("t1-c1")
    kept = seat.board
    seat.play(*["c1-c2", "c2-c1"] * 100)
    seat.play("t2-c3")
    await seat.settled()
    assert (seat.board, seat.refusal.code) == (kept, "limit")
    seat.play("t3-c2")
    await seat.settled()
    assert seat.refusal is None
    assert [str(gesture[0]) for gesture in seat.gestures] == ["t1-c1", "t3-c2"]


async def test_a_sprint_stops_at_its_goal(connect):
    [seat] = await start_race(await connect(), goal=2)
    first_home = next(count for count in range(len(WIN)) if board_after(count).home == 2)
    await play_line(seat, WIN[: first_home - 1])
    seat.play(*WIN[first_home - 1 : first_home + 1])
    assert not seat.racing
    await seat.until(lambda: seat.phase == "finished")
    assert (seat.you.status, seat.you.moves) == ("finished", first_home)


async def test_closing_the_client_sends_what_is_pending(connect, node, monkeypatch):
    monkeypatch.setattr("clients.sdk.client._SECONDS_TO_SETTLE_ON_EXIT", 60)
    async with Client(node.url) as client:
        [seat] = await start_race(client)
        seat.play(WIN[0])
    again = await (await connect(token=client.token)).join(seat.code)
    assert again.board == board_after(1)
