"""A challenge's ranking."""

import msgspec
import pytest

from clients.sdk import Refused
from engine.game import deal
from race_server.admin.rebuilding import rebuild_club
from tests.conformance import SEED
from tests.support.club import finish, on_each_store


@on_each_store
async def test_first_attempts_are_ranked_with_the_match_and_survive_a_rebuild(club):
    ada, bo, cy, di, eve = await club.players("Ada", "Bo", "Cy", "Di", "Eve")
    club.clock.stop()
    (seat,) = await club.start(await ada.create(seed=SEED, goal=6, countdown=0), ada)
    code = seat.code
    with pytest.raises(Refused, match="not finished"):
        await bo.club.challenge(code)
    # A seat in a running race holds back no hint for another game.
    assert (await ada.request("hint", board=deal("played alone").board.to_json()))["moves"]
    await club.win(seat, 30)
    await finish([seat])
    attempts = []

    async def begin(client, **settings):
        attempts.append(await client.create(ghosts=code, countdown=0, **settings))
        return (await club.start(attempts[-1], client))[0]

    async def attempt(client, seconds=None, **settings):
        seat = await begin(client, **settings)
        if seconds:
            await club.win(seat, seconds)
        await finish([seat])

    await attempt(bo, 20)
    await attempt(bo, 10)
    await attempt(ada, 10)
    # Cy looks at the cards in one attempt, and leaves it open while winning another.
    look = await begin(cy)
    club.clock.skip(1)
    await attempt(cy, 10)
    waiting = await cy.club.challenge(code)
    assert (waiting.attempt, waiting.you, waiting.total) == (look.code, None, 2)
    await finish([look])
    # An attempt after the one that counts is nothing to go back to.
    practice = await begin(bo)
    assert (await bo.club.challenge(code)).attempt is None
    await finish([practice])
    await attempt(di)
    await attempt(eve, 5, goal=3)
    await bo.club.rename("Bob")

    board = await cy.club.challenge(code)
    ranking = [(row.place, row.name, row.status, row.original) for row in board.rows]
    assert ranking[:2] == [(1, "Bob", "finished", False), (2, "Ada", "finished", True)]
    assert sorted(ranking[2:]) == [(3, "Cy", "resigned", False), (3, "Di", "resigned", False)]
    assert board.rows[0].time == board.rows[0].reached == 20_000
    assert board.attempt is None
    assert not any(each in msgspec.json.encode(board).decode() for each in attempts)
    page = await cy.club.challenge(code, offset=1, limit=1)
    assert (page.total, page.rows, page.you.place) == (4, board.rows[1:2], 3)
    await rebuild_club(club.store, lambda _: None)
    assert (await cy.club.challenge(code)).rows == board.rows


async def test_games_that_are_not_the_callers_own_go_on_no_profile(club):
    ada = await club.player("Ada")
    code = await ada.keep(SEED, [{"name": "Sid", "steps": [[900, "s-w"]]}], own=False)
    assert [(x.name, x.kind) for x in (await ada.club.challenge(code)).rows] == [("Sid", "ghost")]
    assert ((await ada.club.profile()).name, (await ada.club.history()).total) == ("Ada", 0)
    idle = await ada.keep(SEED, [{"name": "Ada", "steps": [[0, "resign"]]}])
    assert (await ada.club.challenge(idle)).total == 0
    assert not (await ada.look(idle)).seated
