import asyncio

import msgpack
import pytest

from clients.sdk import Refused
from engine.game import commitment
from engine.race import read_record
from engine.race.settings import DAY
from race_server.club.days import date_of, day_of
from race_server.matches.match_log import MATCH_LOG
from tests.support.club import Club, finish, on_each_store
from tests.support.stores import add_at_end
from tests.support.wire import eventually

TO_MIDNIGHT = DAY / 2


async def refusal(request):
    with pytest.raises(Refused) as caught:
        await request
    return caught.value.code


@on_each_store
async def test_everyone_gets_one_deal_a_day_and_another_server_gets_another(club, tmp_path):
    ada, bo = await club.players("Ada", "Bo")
    first, second = await asyncio.gather(*(x.request("create", daily=True) for x in (ada, bo)))
    assert first["commitment"] == second["commitment"] and first["match"] != second["match"]
    async with Club({"data": tmp_path / "other"}, club.clock) as other:
        await other.add_node()
        stranger = await (await other.player("Cy")).request("create", daily=True)
    assert stranger["commitment"] != first["commitment"]
    club.clock.skip(DAY)
    assert (await ada.request("create", daily=True))["commitment"] != first["commitment"]


async def test_an_attempt_that_a_newer_version_wrote_to_gets_no_twin(club):
    ada, bo = await club.players("Ada", "Bo")
    log = MATCH_LOG.name(code := await ada.create(daily=True))
    head = await add_at_end(club.store, log, msgpack.packb([99, 0]))
    for ask in (lambda: ada.look(code), lambda: ada.create(daily=True)):
        with pytest.raises(Refused, match="upgrade"):
            await ask()
    assert await bo.create(daily=True) != code
    assert await club.store.heads([log]) == [head]


async def test_an_attempt_is_played_alone_on_fixed_terms(club):
    ada, bo = await club.players("Ada", "Bo")
    seat = await ada.join(await ada.create(daily=True, undo="free", goal=2, public=True))
    settings = seat.settings
    assert (settings.undo, settings.goal, settings.time_limit) == ("safe", 104, 1200)
    assert seat.proven and not settings.public
    for request in (bo.join(seat.code), seat.lock(False), seat.configure(goal=2), seat.add_bot(1)):
        assert await refusal(request) == "forbidden"
    assert await refusal(ada.create(daily=True, seed="mine")) == "bad_request"
    assert await refusal(ada.create(daily=True, bots=[1])) == "bad_request"


async def test_only_the_first_attempt_counts_and_none_runs_beside_it(club):
    ada = await club.player("Ada")
    ada_elsewhere = await club.player("Ada", token=ada.token)
    code = await ada.create(daily=True, countdown=0)
    assert await ada_elsewhere.create(daily=True) == code
    assert not (await ada.club.daily()).played
    await club.play(code, ada)
    assert (await club.daily(ada_elsewhere, seconds=200)).code != code
    board = await ada_elsewhere.club.daily()
    assert (board.total, board.played, board.you.status) == (1, True, "resigned")
    assert (await ada.club.profile()).best == []


async def test_the_board_leads_back_to_the_attempt_that_counts(club):
    ada = await club.player("Ada")
    await (await ada.join(await ada.create(daily=True))).end()
    code = await ada.create(daily=True, countdown=0)
    assert (await ada.club.daily()).attempt is None
    seats = await club.start(code, ada)
    assert (await ada.club.daily()).attempt == code
    await finish(seats)
    await club.start(await ada.create(daily=True, countdown=0), ada)
    assert (await ada.club.daily()).attempt is None


@on_each_store
async def test_equal_results_share_a_place_on_any_page_and_the_rest_show_their_time(club):
    players = await club.players(*"ABCDEF")
    club.clock.stop()
    for player in players[:2]:
        (seat,) = await club.start(await player.create(daily=True, countdown=0), player)
        await club.win(seat, 5 + 5 * players.index(player), home=2)
        await finish([seat])
    for player in players[2:]:
        await club.daily(player)
    rows = (await players[0].club.daily()).rows
    assert [row.place for row in rows] == [1, 2, 3, 3, 3, 3]
    assert [row.reached for row in rows[:3]] == [5000, 10_000, 0]
    for offset, player in enumerate(players):
        page = await player.club.daily(offset=offset, limit=2)
        assert page.rows == rows[offset : offset + 2] and page.you in rows
    assert "place 3 of 6" in page.share


async def test_the_board_ranks_people_by_result_and_then_time(club):
    quitter, slow, fast, cheat = await club.players("Quitter", "Slow", "Fast", "Cheat")
    program = await club.player("Program", bot=True)
    for client, seconds in ((quitter, None), (slow, 300), (fast, 200), (cheat, 0), (program, 100)):
        await club.daily(client, seconds)
    board = await slow.club.daily(limit=2)
    assert ([row.name for row in board.rows], board.total) == (["Fast", "Slow"], 3)
    assert board.share.startswith(f"Skippy daily {board.today}: won in 5:")
    assert board.share.endswith(f"{board.you.moves} moves, place 2 of 3")
    assert [row[:7] for row in board.picture] == ["🟧🟧🟧🟧🟧 5", *["🟩🟩🟩🟩🟩 0"] * 3]
    assert (await quitter.club.daily()).picture == ["⬜" * 5] * 4
    assert "runs on trust" in board.trust.text
    assert (await quitter.club.daily(limit=1)).you.place == 3
    unlisted = await cheat.club.daily()
    assert (unlisted.you, unlisted.played) == (None, True)


async def test_the_deal_stays_closed_until_the_last_attempt_could_have_ended(club):
    ada, bo = await club.players("Ada", "Bo")
    seat = await club.daily(ada, seconds=200)
    day = (await ada.club.daily()).day
    for skip in (0, TO_MIDNIGHT - 200 + 15 * 60):
        club.clock.skip(skip)
        board = await bo.club.daily(day)
        assert (board.open, board.seed, board.rows[0].match) == (False, None, None)
        assert (board.own_match, (await ada.club.daily(day)).own_match) == (None, seat.code)
        for who in (ada, bo):
            assert (await who.look(seat.code)).seed is None
            closed = who.watch(seat.code), who.record(seat.code), who.review(seat.code)
            for request in (*closed, who.create(ghosts=seat.code), who.create(day=day)):
                assert await refusal(request) == "forbidden"
    club.clock.skip(6 * 60)
    board = await bo.club.daily(day)
    assert (commitment(board.seed), board.rows[0].match) == (seat.commitment, seat.code)
    assert read_record(await bo.record(seat.code)).info.deal.seed == board.seed


async def test_a_lobby_left_open_does_not_outlive_its_day(club):
    ada = await club.player("Ada")
    club.clock.skip(TO_MIDNIGHT - 300)
    seat = await ada.join(await ada.create(daily=True))
    club.clock.skip(301)
    assert await refusal(seat.start()) == "wrong_phase"


async def test_a_past_day_is_raced_against_its_ghosts(club):
    ada, bo = await club.players("Ada", "Bo")
    attempt = await club.daily(ada, seconds=200)
    club.clock.skip(DAY)
    (past,) = (await bo.club.archive()).days
    assert (past.open, past.total, past.best.name) == (True, 1, "Ada")
    seat = await bo.join(await bo.create(day=past.day))
    assert seat.commitment == attempt.commitment
    assert [(row.name, row.kind) for row in seat.players] == [("Ada", "ghost"), ("Bo", "person")]
    assert await refusal(bo.create(day="2020-01-01")) == "not_found"
    assert await refusal(bo.club.daily("tomorrow")) == "bad_request"
    assert await refusal(bo.club.daily(date_of(day_of(club.clock()) + 1))) == "bad_request"


async def test_a_streak_grows_by_the_day_and_ends_with_a_missed_one(club):
    ada, streaks = await club.player("Ada"), []
    for days in (1, 1, 2, 0):
        await club.daily(ada)
        streaks.append((await ada.club.daily()).you.streak)
        club.clock.skip(days * DAY)
        streaks.append((await ada.club.profile()).streak)
    assert streaks == [1, 1, 2, 2, 3, 0, 1, 1]


async def test_an_attempt_that_runs_past_midnight_keeps_its_day_and_the_streak(club):
    ada = await club.player("Ada")
    await club.daily(ada)
    club.clock.skip(DAY + TO_MIDNIGHT - 300)
    day = (await ada.club.daily()).day
    late = await club.start(await ada.create(daily=True, countdown=0), ada)
    club.clock.skip(400)
    await club.daily(ada)
    await finish(late)
    assert (await ada.club.daily(day)).total == 1
    assert (await ada.club.daily()).streak == 3


async def test_retention_spares_an_attempt_until_its_day_is_open(club):
    await club.add_node(retention_days=0.001)
    ada, bo = await club.players("Ada", "Bo")
    attempt, other = await club.daily(ada), await club.race(ada, bo)
    club.clock.skip(600)

    async def links_once_one_is_gone():
        links = [match.match for match in (await ada.club.history()).matches]
        return links if other not in links else None

    assert await eventually(links_once_one_is_gone) == [None, attempt.code]


async def test_leaving_in_the_countdown_still_uses_the_attempt_up(club):
    ada = await club.player("Ada")
    code = await ada.create(daily=True, countdown=60, key="once")
    seat = await ada.join(code)
    await seat.start()
    await seat.leave()
    club.clock.skip(60 + 1200)
    assert (await ada.look(code)).phase == "finished" and (await ada.club.daily()).played
    assert await ada.create(daily=True, key="once") == code
    assert await refusal(ada.request("rematch", match=code)) == "forbidden"
