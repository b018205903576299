"""What handicaps, penalties and fewest moves do to lobbies, rematches and boards."""

import pytest

from benchmarks import wasted_moves
from clients.sdk import Refused
from race_server.club.careers import career_id
from race_server.club.indexes import Indexes
from race_server.club.pace import Pace, even_goals, first_pace
from tests.support.club import finish


def goals(match):
    return {row.name: row.goal for row in match.players}


async def waste(seat, moves):
    for _ in range(moves):
        seat.play("s-w")
        seat.undo()
    await seat.settled()


async def shuffle(seat, moves):
    """Waste moves without an undo, and leave the board as it was."""
    seat.play("t1-c1")
    for _ in range(moves // 50):
        seat.play(*["c1-c2", "c2-c1"] * 25, auto=True)
    seat.undo()
    await seat.settled()


def test_even_goals_fall_with_pace_and_leave_equals_alone():
    paces = {str(level): first_pace(level) for level in range(1, 6)}
    assert list(even_goals(paces, 104).values()) == [17, 24, 35, 55, 104]
    assert even_goals({"a": Pace(100), "b": Pace(103), "c": Pace(1e9)}, 26) == {
        "a": 26,
        "b": 26,
        "c": 2,
    }
    assert even_goals({"a": Pace(1), "b": Pace(9)}, 2) == {"a": 2, "b": 2}


def test_careless_play_loses_to_a_bot_and_honest_play_pays_nothing():
    def tally(player):
        return wasted_moves.tally({x: wasted_moves.game_of(x, player) for x in "abc"}, 26)

    assert tally("random taps").first and not tally("random taps").won
    assert tally("honest")[1:] == (0, 3, 3)


async def test_a_lopsided_race_is_evened_out_in_one_press_and_stays_so(club):
    ada, bo = await club.players("Ada", "Bo")
    seats = await club.start(await ada.create(countdown=0, goal=26, bots=[1]), ada, bo)
    await club.win(seats[0], 50)
    await club.win(seats[1], 100)
    await finish(seats)
    assert seats[0].lopsided
    learned = await (await Indexes.current(club.store)).career(career_id("", 1))
    assert learned.pace.weight > 0 and learned.pace != first_pace(1)

    host = await ada.join(await seats[0].rematch())
    guest = await bo.join(host.code)
    assert host.lopsided and "even_out" in host.may and "even_out" not in guest.may
    with pytest.raises(Refused, match="host"):
        await guest.even_out()
    await host.even_out()
    await guest.until(lambda: guest.notice and guest.you.goal < 26 and not guest.lopsided)
    assert guest.notice.text == f"Your goal is now {guest.you.goal} cards."
    evened = goals(guest)
    assert evened["Snail"] < evened["Bo"] < evened["Ada"] == 26
    await host.even_out()
    await host.until(lambda: host.notice and host.notice.key == "already_even")

    await host.end()
    again = await ada.look(await host.rematch())
    assert goals(await bo.join(again.code)) == {"Snail": evened["Snail"], "Bo": evened["Bo"]}
    assert not again.lopsided


async def test_newcomers_are_not_called_even(club):
    ada, bo = await club.players("Ada", "Bo")
    host = await ada.join(await ada.create())
    await bo.join(host.code)
    await host.even_out()
    await host.until(lambda: host.notice)
    assert host.notice.key == "no_pace_yet"


async def test_a_handicap_sets_no_best_time_and_stays_out_of_the_challenge(club):
    ada, bo, cy = await club.players("Ada", "Bo", "Cy")
    host = await ada.join(await ada.create(countdown=0, goal=52))
    guest = await bo.join(host.code)
    await host.until(lambda: "handicap" in host.may_for.get(bo.player, ()))
    with pytest.raises(Refused, match="not in this race"):
        await host.handicap(cy.player, 10)
    await host.handicap(bo.player, 10)
    await host.start()
    for seat, home in (guest, 10), (host, 52):
        await seat.until(lambda seat=seat: seat.dealt)
        await club.win(seat, 60, home)
    await finish([host, guest])
    assert [row.name for row in host.winners] == ["Bo"]
    assert [len((await x.club.profile()).best) for x in (ada, bo)] == [1, 0]
    assert (await bo.club.history()).matches[0].goal == 10
    assert [x.marks for x in (await bo.club.splits(host.code)).players] == [[5, 10], [26, 52]]
    assert [row.name for row in (await cy.club.challenge(host.code)).rows] == ["Ada"]
    assert goals(await cy.join(await cy.create(ghosts=host.code))) == {
        "Ada": 52,
        "Bo": 10,
        "Cy": 52,
    }


async def test_a_penalty_counts_on_the_daily_board_and_in_best_times(club):
    ada, bo = await club.players("Ada", "Bo")
    (seat,) = await club.start(await ada.create(daily=True, countdown=0), ada)
    await shuffle(seat, 300)
    assert (seat.free_moves, seat.penalty) == (278, 23 * 5000)
    await club.win(seat, 100)
    await finish([seat])
    await club.daily(bo, 200)
    board, you = await ada.club.daily(), seat.you
    assert [(row.name, row.penalty) for row in board.rows] == [("Bo", 0), ("Ada", you.penalty)]
    assert board.you.reached == you.time < 200_000 < you.penalty == seat.penalty
    assert (await ada.club.profile()).best[0].time == you.time + you.penalty


async def test_a_challenge_for_the_fewest_moves_ranks_by_moves(club):
    ada, bo = await club.players("Ada", "Bo")
    (first,) = await club.start(await ada.create(countdown=0, goal=26, rank_by="moves"), ada)
    await waste(first, 2)
    await club.win(first, 30)
    await finish([first])
    (second,) = await club.start(await bo.create(ghosts=first.code, countdown=0), bo)
    await club.win(second, 300)
    await finish([second])
    assert second.allowance is None and [row.name for row in second.winners] == ["Bo"]
    assert [row.name for row in (await ada.club.challenge(first.code)).rows] == ["Bo", "Ada"]
    assert (await ada.club.profile()).best == []
