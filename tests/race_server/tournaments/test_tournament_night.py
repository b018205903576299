"""Tournaments as their players, organisers and strangers meet them, on real servers."""

import asyncio
import os
import urllib.error

import pytest

from clients.sdk import Link
from engine.race import read_record
from engine.race.settings import DAY
from race_server.admin.backup import back_up
from race_server.admin.restoring import restore
from race_server.matches.match_log import MATCH_LOG
from race_server.store import open_store
from race_server.support.limits import Limits
from race_server.tournaments.follower import TournamentFollower
from tests.support.club import on_each_store
from tests.support.server import fetch, running
from tests.support.tournaments import begin, give_up, seen, sign_up, tie
from tests.support.wire import eventually, record

FIELD = int(os.environ.get("TOURNAMENT_PLAYERS", 11))


@on_each_store
async def test_sdk_players_on_two_nodes_are_taken_from_heat_to_heat(club):
    """`TOURNAMENT_PLAYERS=256` runs it at full size."""
    owner, *players = await club.players("Owner", *(f"P{n}" for n in range(FIELD)))
    cup = await owner.tournaments.create("Cup", heat_size=4, countdown=0, goal=2, pause=600)
    link = str(Link.parse(f"{club.servers[0].url}t/{cup.code}"))
    entries = [await player.tournaments.enter(link) for player in players]
    champions_seats = []

    async def take_part(player, entry):
        async for heat in entry.heats():
            seat = await player.join(heat)
            await seat.until(lambda seat=seat: seat.dealt)
            # The last to enter is the worst seed, and wins each heat on merit.
            await (club.lead(seat) if player is players[-1] else seat.resign())
            if player is players[-1]:
                champions_seats.append(seat)

    await cup.start()
    async with asyncio.timeout(120):
        await asyncio.gather(*map(take_part, players, entries))
    state = await cup.finished()
    assert [row.player for row in state.standings[:2]] == [players[-1].player, players[0].player]
    assert len(state.standings) == FIELD and len(state.rounds) == state.rounds_planned
    assert champions_seats[0].you.won, "the end of its round must not take a heat's win away"
    made = {name async for name in club.store.log_names(MATCH_LOG.prefix)}
    assert made == {MATCH_LOG.prefix + heat.match for heats in state.rounds for heat in heats}
    deals = [
        {read_record(await owner.record(heat.match)).info.deal.seed for heat in heats}
        for heats in state.rounds
    ]
    assert [len(each) for each in deals] == [1] * len(set.union(*deals))


async def test_a_rounds_deal_stays_closed_until_its_last_heat_ends(launch, wires):
    server = await launch()
    ada, bo, cy, di, fan = [await wires(server, x) for x in ("Ada", "Bo", "Cy", "Di", "Fan")]
    code = await sign_up(ada, ada, bo, cy, di, public=True, spectator_delay=900)
    await bo.refused("forbidden", "start_tournament", tournament=code)
    await ada.ok("start_tournament", tournament=code)
    await fan.refused("wrong_phase", "enter", tournament=code)
    first, second = (x["match"] for x in (await seen(ada, code))["rounds"][0])
    assert (await di.push("tournament_changed", lambda push: push["match"]))["match"] == first
    await bo.refused("forbidden", "join", match=first)
    for match in (first, second):
        await bo.refused("forbidden", "watch", match=match)
    assert [x["may"] for x in (await seen(bo, code))["rounds"][0]] == [[], ["join"]]
    await begin({first: [ada, di], second: [bo, cy]})
    assert (await give_up(first, ada, di))["seed"] is None
    for wire in (ada, bo, fan):
        for request in ("record", "review", "challenge", "rematch"):
            await wire.refused("forbidden", request, match=first)
        await wire.refused("forbidden", "create", ghosts=first)
        assert (await wire.ok("look", match=first))["seed"] is None
    assert (await fan.ok("watch", match=first, skip_delay=True))["phase"] == "racing"
    await bo.refused("forbidden", "splits", match=first)
    await bo.refused("forbidden", "next_round", series=code)
    await ada.refused("forbidden", "lock", match=second)
    await bo.refused("forbidden", "watch", match=first)
    assert (await seen(di, code))["watch"] == second
    assert (await di.ok("watch", match=second))["tournament"] == code
    assert code not in str([await fan.ok("watch", match=second), await fan.ok("races")])
    await fan.refused("forbidden", "chat", match=first, text="play the six")
    await ada.ok("chat", match=first, text="good luck")
    assert (await bo.push("chat"))["match"] == second

    await bo.ok("resign", match=second)
    await bo.ok("watch", match=first)
    await cy.ok("resign", match=second)
    text = await record(fan, first)
    assert code not in text and read_record(text).info.match == first
    state = await seen(ada, code)
    assert [x["advanced"] for x in state["rounds"][0]] == [[ada.player], [bo.player]]
    assert (await tie({state["match"]: [ada, bo]}))["seed"]
    standings = (await seen(fan, code))["standings"]
    assert [(x["name"], x["place"]) for x in standings] == [
        ("Ada", 1),
        ("Bo", 2),
        ("Cy", 3),
        ("Di", 3),
    ]


async def test_the_organisers_tools(launch, wires):
    server = await launch(limits=Limits(player_tournaments=1))
    boss, ada, bo, cy, di = [await wires(server, x) for x in ("Boss", "Ada", "Bo", "Cy", "Di")]
    for wrong in ({"advance": 4}, {"heat_size": 1}, {"title": " "}, {"starts_at": 1_800_000_000}):
        await boss.refused("bad_request", "create_tournament", **{"title": "Cup", **wrong})
    code = await sign_up(boss, ada, bo, cy, di, key="k")
    assert await sign_up(boss, ada, key="k") == code
    await ada.refused("limit", "create_tournament", title="Another")
    assert (await ada.ok("resolve", code=code.lower()))["kind"] == "tournament"

    async def tell(request, **fields):
        await boss.ok(request, tournament=code, **fields)
        return await seen(ada, code)

    first, second = (x["match"] for x in (await tell("start_tournament"))["rounds"][0])
    await tell("pause_tournament")
    await begin({first: [ada, di], second: [bo, cy]})
    await cy.refused("forbidden", "kick", match=second, player=bo.player)
    await boss.ok("kick", match=first, player=bo.player)
    await bo.push("removed")
    await cy.ok("resign", match=second)
    await give_up(first, ada, di)
    assert len((await seen(ada, code, lambda x: not x["match"]))["rounds"]) == 1
    final = (await tell("pause_tournament", paused=False))["match"]

    known = (await ada.ok("look", match=first))["seed"]
    state = await tell("rerace", match=first)
    assert (await tell("rerace", match=first))["rounds"] == state["rounds"]
    assert len(state["rounds"]) == 1 and state["match"] not in (first, final, None)
    assert (await cy.ok("look", match=final))["phase"] == "finished"
    await di.ok("join", match=state["match"])
    await ada.ok("withdraw", tournament=code)
    await ada.refused("forbidden", "join", match=state["match"])
    await di.push("started", lambda push: push["match"] == state["match"])
    await di.ok("resign", match=state["match"])
    (heat,) = (await seen(di, code, lambda x: len(x["rounds"]) == 2))["rounds"][1]
    assert (await di.ok("look", match=state["match"]))["seed"] not in (None, known)
    assert heat["players"] == [cy.player, di.player]
    assert (await tell("cancel_tournament"))["cancelled"]
    assert (await cy.ok("look", match=heat["match"]))["phase"] == "finished"


@pytest.mark.parametrize("order", ["rerace", "cancel_tournament"])
async def test_the_bracket_hears_that_a_heat_has_ended_before_it_takes_an_order(
    node, wires, monkeypatch, order
):
    ada, bo, cy = [await wires(node, name) for name in ("Ada", "Bo", "Cy")]
    code = await sign_up(ada, ada, bo, cy, ranked=True, goal=26)
    await ada.ok("start_tournament", tournament=code)
    match = (await seen(bo, code, lambda state: state["match"]))["match"]
    await begin({match: [bo, cy]})
    fields = {"tournament": code} | ({"match": match} if order == "rerace" else {})
    assert (await ada.refused("forbidden", order, **fields))["key"] == "ranked_heat_under_way"

    # From here on, the bracket stands still until a request waits for it.
    is_awaited = asyncio.Event()
    next_step, catch_up = TournamentFollower._next_step, TournamentFollower.catch_up

    async def held_step(*arguments):
        await is_awaited.wait()
        return await next_step(*arguments)

    async def releasing_catch_up(*arguments):
        is_awaited.set()
        await catch_up(*arguments)

    monkeypatch.setattr(TournamentFollower, "_next_step", held_step)
    monkeypatch.setattr(TournamentFollower, "catch_up", releasing_catch_up)
    await give_up(match, bo, cy)
    assert not is_awaited.is_set()
    await ada.ok(order, **fields)
    state = await seen(ada, code)
    assert match in state["set_aside"] if order == "rerace" else state["cancelled"]


async def test_a_heat_that_is_raced_again_is_not_rated_unless_the_organiser_lost_it(club):
    ada, bo = await club.players("Ada", "Bo")
    cup = await ada.tournaments.create(
        "Cup", heat_size=2, countdown=0, pause=600, ranked=True, goal=26
    )
    for player in (ada, bo):
        await player.tournaments.enter(cup.code)
    await cup.start()
    codes = []
    for winner, loser in ((bo, ada), (ada, bo)):
        await cup.until(lambda: cup.latest.match not in (None, *codes))
        codes.append(cup.latest.match)
        seats = [await player.join(codes[-1]) for player in (winner, loser)]
        for seat in seats:
            await seat.until(lambda seat=seat: seat.dealt)
        await club.play_ranked(seats)
        assert (await ada.club.result(codes[-1])).rated
        await cup.rerace(codes[-1])

    async def only_the_loss_counts():
        return [row.match for row in (await bo.club.history()).matches] == codes[:1]

    await eventually(only_the_loss_counts)
    assert [(await ada.club.result(code)).rated for code in codes] == [True, False]


async def test_it_runs_days_later_from_a_backup_with_nobody_there(launch, wires, clock, tmp_path):
    title = 'Cup; of,\\N <b>"kings"\r\nEND:VEVENT ' + "é" * 40
    async with running({"data": tmp_path / "old"}, clock=clock) as server:
        ada = await wires(server)
        starts_at = clock() + 3 * DAY * 1000
        code = await sign_up(ada, ada, title=title, starts_at=starts_at, pause=30, goal=4)
        for level in (5, 5, 4):
            await ada.ok("enter_bot", tournament=code, level=level)
        calendar = (await asyncio.to_thread(fetch, f"{server.url}t/{code}/calendar.ics")).decode()
        page = (await asyncio.to_thread(fetch, f"{server.url}t/{code}")).decode()
        with pytest.raises(urllib.error.HTTPError, match="404"):
            await asyncio.to_thread(fetch, f"{server.url}t/222222/calendar.ics")
        await back_up(server.node.store, tmp_path / "backup", lambda *_: None)
    assert max(len(line.encode()) for line in calendar.split("\r\n")) <= 75
    summary = 'SUMMARY:Cup\\; of\\,\\\\N <b>"kings" END:VEVENT ' + "é" * 40
    assert summary in calendar.replace("\r\n ", "").split("\r\n")
    assert "&lt;b&gt;&quot;kings" in page and "4 entered so far" in page

    store = await open_store(data=tmp_path / "new")
    await restore(store, tmp_path / "backup", lambda *_: None)
    await store.close()
    clock.skip(3 * DAY)
    server = await launch({"data": tmp_path / "new"}, retention_days=1)

    def reaches(condition):
        held = server.node.tournaments.held
        return eventually(lambda: held(code) and held(code).state and condition(held(code).state))

    await reaches(lambda state: state.starts_by)
    clock.skip(31)
    await reaches(lambda state: clock.skip(0.1) or (state.finish and not state.to_reveal))
    again = await wires(server, token=ada.token)
    assert [x["phase"] for x in (await again.ok("tournaments"))["tournaments"]] == ["finished"]
    state = await seen(again, code)
    assert state["starts_at"] == starts_at and state["standings"][-1]["name"] == "Ada"
    for heats in state["rounds"]:
        for heat in heats:
            assert read_record(await record(again, heat["match"])).info.finish
    await again.close()
    await eventually(lambda: not server.node.tournaments.leased)
    clock.skip(2 * DAY)

    async def is_deleted():
        return not [x async for x in server.node.store.log_names() if x.endswith(code)]

    await eventually(lambda: clock.skip(1) or is_deleted())


async def test_a_device_that_becomes_another_player_is_not_sent_to_its_former_heat(node, wires):
    ada, bo, cy = [await wires(node, name) for name in ("Ada", "Bo", "Cy")]
    code = await sign_up(ada, ada, bo)
    await bo.ok("link", code=(await cy.ok("link_code"))["code"])
    await ada.ok("start_tournament", tournament=code)
    await ada.push("tournament_changed", lambda push: push["match"])
    await bo.ok("ping")
    assert not [push for push in bo.pushes("tournament_changed") if push["match"]]
