import pytest

from clients.sdk import Refused
from engine.game import deal
from tests.support.boards import careless_line
from tests.support.club import finish
from tests.support.racing import play_line
from tests.support.wire import eventually


async def has_hint(client, board):
    try:
        return bool((await client.request("hint", board=board.to_json()))["moves"])
    except Refused as refusal:
        assert refusal.key == "no_hints"
        return False


async def is_forgotten(club, client, board):
    """Each node removes its own rows in its own time, and a request for a hint those that lapse."""

    async def has_no_row():
        return await has_hint(client, board) and not await club.store.count(f"deals:{board.base}")

    await eventually(has_no_row)


@pytest.mark.parametrize("seed", [None, "friday"])
async def test_a_racer_gets_no_hint_on_any_node_or_identity_until_the_race_is_over(club, seed):
    ada = await club.player("Ada")
    askers = [ada, *[await club.player("Ada", token=x) for x in (ada.token, "second", "third")]]
    (seat,) = await club.start(await ada.create(countdown=0, seed=seed), ada)
    await club.win(seat, seconds=10, home=5)
    nearby = seat.board.play(seat.board.legal_moves()[0])
    for client in askers:
        assert not await has_hint(client, seat.board) and not await has_hint(client, nearby)
        assert await has_hint(client, deal("played alone").board)
    await finish([seat])
    assert await has_hint(askers[1], seat.board)
    await is_forgotten(club, askers[1], seat.board)


async def test_the_daily_deal_has_no_hints_until_it_is_open(club):
    ada, other = await club.players("Ada", "Other")
    (seat,) = await club.start(await ada.create(daily=True, countdown=0), ada)
    assert not await has_hint(other, seat.board)
    await finish([seat])
    assert not await has_hint(other, seat.board)
    club.clock.skip(86_400)
    assert await has_hint(other, seat.board)
    await is_forgotten(club, other, seat.board)


async def follow_hints(seat):
    while seat.racing:
        seat.play(await seat.hint())
    await seat.settled()


async def test_a_stuck_player_goes_back_once_the_race_is_won_and_is_on_no_board(club):
    dealt = deal("example-7")
    line = careless_line(dealt)
    ada, bo, cy = await club.players("Ada", "Bo", "Cy")
    code = await ada.create(countdown=0, seed=dealt.seed, undo="off")
    winner, stuck = await club.start(code, ada, bo)
    watching = await cy.watch(code)
    await play_line(stuck, [str(move) for move in line])
    assert not {"hint", "rewind"} & set(stuck.may)
    await club.win(winner, seconds=200)
    await stuck.until(lambda: {"hint", "rewind"} <= set(stuck.may))
    assert not await has_hint(cy, stuck.board) and await stuck.hint() is None
    await stuck.rewind()
    assert 0 < len(stuck.gestures) < len(line)
    assert stuck.board == dealt.play_all(dealt.board, line[: len(stuck.gestures)])
    await watching.until(lambda: watching.boards[bo.player] == stuck.board)
    assert (await bo.request("rewind", match=code, n=len(line) + 1))["n"] == len(line) + 1
    with pytest.raises(Refused, match="still be won"):
        await stuck.rewind()
    await follow_hints(stuck)
    await finish([winner, stuck])
    assert [(row.home, row.helped) for row in stuck.standings] == [(104, False), (104, True)]
    assert [row.name for row in (await bo.club.challenge(code)).rows] == ["Ada"]


async def test_a_game_that_hints_finished_does_not_pass_for_the_players_own_pace(club):
    ada, bo = await club.players("Ada", "Bo")
    winner, slow = await club.start(await ada.create(countdown=0, goal=26), ada, bo)
    await club.win(winner, seconds=60)
    await slow.until(lambda: "hint" in slow.may)
    await follow_hints(slow)
    await finish([winner, slow])
    rematch = await ada.join(await winner.rematch())
    evened = await bo.join(rematch.code)
    await rematch.even_out()
    await evened.until(lambda: evened.you.goal < 26)
    assert evened.you.goal < 6


async def test_allowed_hints_last_into_the_rematch_and_set_no_best_time(club):
    ada, bo = await club.players("Ada", "Bo")
    host = await ada.join(await ada.create(countdown=0, goal=26))
    await bo.join(host.code)
    await host.until(lambda: "allow_hints" in host.may_for.get(bo.player, ()))
    await host.allow_hints(bo.player)
    _, helped = await club.start(host.code, ada, bo)
    assert not await has_hint(ada, host.board)
    club.clock.skip(100)
    await follow_hints(helped)
    await finish([host, helped])
    assert helped.you.won and helped.you.helped
    assert not (await bo.club.profile()).best and (await bo.club.history()).matches[0].helped
    assert (await bo.join(await host.rematch())).you.hints


async def test_one_who_is_allowed_hints_gets_none_for_a_rivals_board(club):
    ada, bo = await club.players("Ada", "Bo")
    host = await ada.join(await ada.create(countdown=0, goal=26))
    await bo.join(host.code)
    await host.allow_hints(bo.player)
    _, helped = await club.start(host.code, ada, bo)
    opening = helped.board
    helped.play(opening.legal_moves()[0])
    await helped.settled()
    # A move can overtake the request for a hint.
    assert await has_hint(bo, opening)
    await club.win(host, seconds=10, home=8)
    assert not await has_hint(bo, host.board)
    assert not await has_hint(bo, host.board.play(host.board.legal_moves()[0]))
    assert await has_hint(bo, helped.board)


async def test_a_helped_attempt_at_a_challenge_is_not_listed_and_was_the_first(club):
    ada, bo = await club.players("Ada", "Bo")
    code = await club.play(await ada.create(countdown=0, goal=26), ada, await club.player("Cy"))
    for with_hints in (True, False):
        seat = await bo.join(await bo.create(ghosts=code, countdown=0))
        await seat.allow_hints(bo.player, with_hints)
        await club.start(seat.code, bo)
        assert await has_hint(bo, seat.board) == with_hints
        await club.win(seat, seconds=100)
        await finish([seat])
        board = await bo.club.challenge(code)
        assert (board.you, board.total, len(board.rows)) == (None, 1, 1)
