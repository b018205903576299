import pytest

from clients.sdk import Refused
from engine.game import deal
from tests.support.club import finish
from tests.support.wire import eventually


async def has_hint(client, board):
    try:
        return bool((await client.request("hint", board=board.to_json()))["moves"])
    except Refused as refusal:
        assert refusal.key == "no_hints"
        return False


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

    async def is_forgotten():
        return not await club.store.count(f"deals:{seat.board.base}")

    await eventually(is_forgotten)


async def test_the_daily_deal_has_no_hints_until_it_is_open(club):
    ada, other = await club.players("Ada", "Other")
    (seat,) = await club.start(await ada.create(daily=True, countdown=0), ada)
    assert not await has_hint(other, seat.board)
    await finish([seat])
    assert not await has_hint(other, seat.board)
    club.clock.skip(86_400)
    assert await has_hint(other, seat.board)
    assert not await club.store.count(f"deals:{seat.board.base}")
