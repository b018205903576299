"""Faults hide between features, so these hold after every step of an evening played at random.

`EVENINGS=200 make test ARGS="-k random_evening"` tries more seeds.
"""

import os
from concurrent.futures import Executor, Future

import pytest

from engine.race import catch_up
from engine.race.waiting import IDLE_RACERS, IDLE_WAIT, idle_at
from race_server.store.sqlite import connection
from tests.support.evening import GOAL, Evening
from tests.support.town import Town

STEPS = 150


class AtOnce(Executor):
    def submit(self, job, *arguments):
        future = Future()
        try:
            future.set_result(job(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future


@pytest.fixture(autouse=True)
def _sqlite_without_threads(monkeypatch):
    """Handing each call to a thread would take a quarter of these tests' time."""
    monkeypatch.setattr(connection, "ThreadPoolExecutor", lambda *_, **__: AtOnce())


@pytest.mark.parametrize("seed", range(int(os.environ.get("EVENINGS", "3"))))
async def test_a_random_evening(seed, tmp_path, clock, wires):
    async with Evening({"data": tmp_path}, clock, wires, seed) as evening:
        await evening.begin()
        try:
            for _ in range(STEPS):
                await evening.step()
                race = await evening.race()
                evening.ever_public |= {race.info.match} if race.info.settings.public else set()
                nobody_is_held_up(race, clock())
                the_stranger_has_nothing_private(evening)
                await labels_are_true(evening, race)
        except AssertionError as error:
            error.add_note(" ".join(evening.story))
            raise
        assert len(set(evening.story)) > 10


@pytest.mark.parametrize("seed", range(int(os.environ.get("EVENINGS", "2"))))
async def test_a_random_evening_of_several_parties_and_a_tournament(seed, tmp_path, clock, wires):
    async with Town({"data": tmp_path}, clock, wires, seed) as town:
        await town.begin()
        try:
            for _ in range(STEPS):
                await town.step()
                await town.calm_down()
                await town.check_that_offers_were_pushed()
                await town.check_that_all_are_told_the_same_winners()
                await town.check_that_deals_count_once_and_stay_sealed()
                town.check_that_the_banned_hold_nothing_up()
                town.check_that_the_stranger_has_nothing_private()
        except AssertionError as error:
            error.add_note(" | ".join(town.story))
            raise
        assert len(town.granted) >= 12 and len(town.refused) >= 20 and town.attempts


def nobody_is_held_up(race, now):
    """What the match does by itself from here, if nobody acts again."""
    info = race.info
    if info.phase == "lobby" and len(info.ready & info.sessions.keys() & {*info.seat_numbers}) > 1:
        assert catch_up(race, now + IDLE_WAIT)[0].info.started
    if info.phase == "racing" and any(seat.status == "finished" for seat in race.seats.values()):
        assert idle_at(race) <= now + IDLE_RACERS


def the_stranger_has_nothing_private(evening):
    private = evening.parties | (evening.matches.keys() - evening.ever_public)
    seen = evening.stranger_has_seen()
    assert [secret for secret in private | evening.private_lines if secret in seen] == []


async def labels_are_true(evening, race):
    """As the owner is told, if they are there. Only a player's own live seat can have resigned."""
    code = race.info.match
    for seat in race.seats.values():
        if seat.status == "resigned" and not seat.removed:
            assert (code, seat.who.player) in evening.resigned
    if not (owner := next((tab for tab in evening.tabs if tab.player == evening.owner), None)):
        return
    party, state = await owner.ok("party", party=evening.party), await owner.ok("look", match=code)
    assert (party["owner"], party["locked"]) == (evening.owner, evening.locked)
    assert {each["player"] for each in party["removed"]} == evening.banned
    assert (party["match"], party["over"]) == (code, state["phase"] == "finished")
    assert (code in party["matches"]) == (party["over"] and race.info.started)
    if not party["over"]:
        assert state["locked"] == evening.locked
    for row in state.get("standings", ()) if race.info.started else ():
        seat = code, row["player"]
        assert row["ended"] == (
            "removed"
            if seat in evening.removed
            else "finished"
            if row["home"] >= GOAL
            else "resigned"
            if row["status"] == "resigned"
            else "stopped"
            if code in evening.stopped
            else "timed_out"
        )
        assert not row.get("won") or (row["place"] == 1 and row["home"] > 1)
