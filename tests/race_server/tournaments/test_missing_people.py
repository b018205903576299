"""Tournaments on real servers, when people stay away, go, are banned, or change their names."""

import asyncio
import json

import pytest

from engine.race import read_record
from race_server.admin.moderation.orders import Moderator
from race_server.process.announcing import announce
from race_server.process.config import Config
from race_server.tournaments.interruption import Interruption
from tests.support.club import secret_line
from tests.support.server import fetch, running
from tests.support.sharing import share_command
from tests.support.tournaments import begin, seen, sign_up, tie
from tests.support.wire import eventually, record


async def people(wires, server, names="Ada Bo Cy Di"):
    return [await wires(server, name) for name in names.split()]


async def start(owner, code):
    """Gives the first round's matches."""
    await owner.ok("start_tournament", tournament=code)
    state = await seen(owner, code, lambda state: state["rounds"])
    return [heat["match"] for heat in state["rounds"][0] if heat["match"]]


async def get(server, path):
    return (await asyncio.to_thread(fetch, server.url + path)).decode()


def keys(state):
    return {x["name"]: x["result"]["key"].removeprefix("entrant_") for x in state["entrants"]}


async def test_a_rounds_heats_start_together_on_any_node_and_are_shown_late(club, wires):
    ada, bo = await people(wires, club.servers[0], "Ada Bo")
    cy, di, spy = await people(wires, club.servers[1], "Cy Di Spy")
    code = await sign_up(ada, ada, bo, cy, di, countdown=2)
    first, second = await start(ada, code)
    for wire, match in (ada, first), (di, first), (bo, second):
        await wire.ok("join", match=match)
    state = await seen(spy, code)
    assert [heat["status"] for heat in state["rounds"][0]] == ["waiting"] * 2
    assert (await ada.ok("look", match=first))["phase"] == "lobby"
    await cy.ok("join", match=second)
    assert len({(await x.push("countdown"))["starts_at"] for x in (ada, bo, cy, di)}) == 1
    club.clock.skip(2)
    await ada.push("started")
    await ada.play(first, ["s-w"])
    watched = await spy.ok("watch", match=first)
    assert watched["settings"]["spectator_delay"] == 60
    assert [row["moves"] for row in watched["players"]] == [0, 0]


async def test_a_racer_who_is_done_gets_no_moves_early_while_other_heats_race(node, wires):
    ada, bo, cy, di = await people(wires, node)
    first, second = await start(ada, await sign_up(ada, ada, bo, cy, di))
    await begin({first: [ada, di], second: [bo, cy]})
    await di.ok("resign", match=first)
    await di.ok("watch", match=first)
    await ada.play(first, ["s-w"])
    await ada.ok("resign", match=first)
    await di.push("finished")
    assert not di.pushes("moved")


async def test_a_finisher_whose_rival_then_withdraws_has_won_the_race(node, wires):
    ada, bo = await people(wires, node, "Ada Bo")
    code = await sign_up(ada, ada, bo, goal=2)
    (final,) = await start(ada, code)
    await begin({final: [ada, bo]})
    await ada.play(final, (await secret_line(node, final))[1])
    await bo.ok("withdraw", tournament=code)
    state = await seen(ada, code, lambda state: state["outcome"])
    assert keys(state) == {"Ada": "champion", "Bo": "withdrew"}


async def test_a_player_who_withdraws_in_another_tab_is_told_in_the_heats_lobby(node, wires):
    ada, bo = await people(wires, node, "Ada Bo")
    code = await sign_up(ada, ada, bo)
    (final,) = await start(ada, code)
    await bo.ok("join", match=final)
    await (await wires(node, "Bo", token=bo.token)).ok("withdraw", tournament=code)
    await bo.push("removed")
    await begin({final: [ada]})
    assert keys(await seen(bo, code))["Bo"] == "withdrew"
    assert not bo.pushes("started")


async def test_everyone_is_told_of_a_walkover_for_a_removed_finalist(node, wires):
    boss, ada, bo, cy, di = await people(wires, node, "Boss Ada Bo Cy Di")
    code = await sign_up(boss, ada, bo, cy, di)
    first, second = await start(boss, code)
    await begin({first: [ada, di], second: [bo, cy]})
    for wire, match in (ada, first), (di, first), (bo, second), (cy, second):
        await wire.ok("resign", match=match)
    final = (await seen(bo, code, lambda state: len(state["rounds"]) == 2))["match"]
    await bo.ok("join", match=final)
    assert (await seen(boss, code))["may_for"][ada.player] == ["remove_entrant"]
    await boss.ok("remove_entrant", tournament=code, player=ada.player)
    await bo.push("finished", lambda push: push["match"] == final)

    state = await seen(ada, code, lambda state: state["outcome"])
    assert state["standing"]["key"] == state["rounds"][0][0]["verdict"]["key"] == "you_were_removed"
    assert [name["text"] for name in state["round_names"]] == ["Semi-finals", "Final"]
    assert state["outcome"]["winners"] == [bo.player] and state["may"] == ["report"]
    headline = "Bo is the champion by walkover"
    assert json.loads(await get(node, f"api/v1/tournaments/{code}"))["outcome"] == state["outcome"]
    assert state["outcome"]["headline"]["text"] == headline and headline in await get(
        node, f"t/{code}"
    )
    table = await get(node, f"api/v1/results/{code}.csv")
    assert "Bo,2,Champion by walkover" in table and "Ada,2,Removed by the organiser" in table


async def test_when_nobody_comes_there_is_no_champion(node, wires, clock):
    ada, bo, cy = await people(wires, node, "Ada Bo Cy")
    code = await sign_up(ada, ada, bo, cy, pause=30)
    await start(ada, code)
    clock.skip(31)
    await seen(ada, code, lambda state: state["match"])
    clock.skip(31)
    state = await seen(ada, code, lambda state: state["outcome"])
    assert state["outcome"]["winners"] == state["standings"] == []
    assert set(keys(state).values()) == {"absent"}


async def test_a_player_who_joins_and_goes_away_neither_holds_the_round_up_nor_wins(
    node, wires, clock
):
    ada, bo, cy, di = await people(wires, node)
    code = await sign_up(bo, ada, bo, cy, di, pause=30)
    first, second = await start(bo, code)
    await ada.ok("join", match=first)
    await ada.close()
    for wire in bo, cy:
        await wire.ok("join", match=second)
    clock.skip(31)
    await bo.push("started")
    assert (await seen(await wires(node, "Fan"), code))["watch"] == second
    _, line = await secret_line(node, second, 2)
    await cy.play(second, line)
    await bo.ok("resign", match=second)

    async def has_ended():
        clock.skip(0.5)
        return (await seen(bo, code))["rounds"][0][0]["over"]

    await eventually(has_ended)
    state = await seen(bo, code)
    assert [heat["status"] for heat in state["rounds"][0]] == ["empty", "racing"]
    await cy.ok("resign", match=second)
    state = await seen(bo, code, lambda state: state["outcome"])
    assert keys(state) == {
        "Ada": "absent",
        "Bo": "out",
        "Cy": "champion_by_walkover",
        "Di": "absent",
    }
    assert read_record(await record(bo, first)).info.finish.reason == "idle"


async def test_a_restart_across_the_end_of_a_break_starts_the_wait_again(
    launch, wires, clock, tmp_path
):
    async with running({"data": tmp_path / "data"}, clock=clock) as server:
        ada, bo = await people(wires, server, "Ada Bo")
        code = await sign_up(ada, ada, bo, pause=60)
        (final,) = await start(ada, code)
        await ada.ok("join", match=final)
    clock.skip(600)
    server = await launch({"data": tmp_path / "data"})
    ada, bo = [await wires(server, token=x.token, name=x.player[:5]) for x in (ada, bo)]
    state = await seen(bo, code, lambda state: state["starts_by"] > state["now"] + 50_000)
    lobby = await ada.ok("join", match=final)
    assert (lobby["phase"], lobby["auto_start_at"]) == ("lobby", state["starts_by"])
    await tie({final: [ada, bo]})
    assert read_record(await record(bo, final)).info.finish


async def test_a_paused_tournament_goes_on_without_the_banned_and_the_operator_ends_it(
    node, wires, clock
):
    boss, ada, bo, cy, di = await people(wires, node, "Boss Ada Bo Cy Di")
    code = await sign_up(boss, ada, bo, cy, di)
    first, second = await start(boss, code)
    await boss.ok("pause_tournament", tournament=code)
    await begin({first: [ada, di], second: [bo, cy]})
    for wire, match in (di, first), (bo, second), (cy, second):
        await wire.ok("resign", match=match)
    operator = Moderator(node.node.store, clock)
    await operator.ban(ada.player)
    state = await seen(di, code, lambda state: state["on_hold"])
    assert state["rounds"][0][0]["advanced"] == [di.player] and keys(state)["Ada"] == "banned"

    await operator.ban(boss.player)
    final = (await di.push("tournament_changed", lambda x: x["round"] == 2 and x["match"]))["match"]
    assert (await seen(boss, code))["may"] == []
    assert [await operator.end(code) for _ in range(2)] == [True, False]
    state = await seen(di, code)
    assert state["outcome"]["reasons"][0]["key"] == "tournament_ended_by_operator"
    assert (await di.ok("look", match=final))["phase"] == "finished"


async def test_an_organiser_who_erases_themselves_leaves_a_sign_up_that_starts(node, wires):
    boss, ada, bo = await people(wires, node, "Boss Ada Bo")
    code = await sign_up(boss, boss, ada, bo)
    await boss.ok("erase", player=boss.player)
    state = await seen(ada, code, lambda state: state["starts_at"])
    assert [x["name"] for x in state["entrants"]] == ["Ada", "Bo"]


async def test_a_player_has_one_name_in_the_heat_the_bracket_and_the_file(node, wires):
    ada, bo = await people(wires, node, "Ada Bo")
    code = await sign_up(ada, ada, bo)
    await ada.ok("rename", name="Adele")
    assert (await seen(bo, code))["owner_name"] == "Adele"
    await bo.ok("hello", name="Boris", token=bo.token)
    (final,) = await start(ada, code)
    finish = await tie({final: [ada, bo]})
    state = await seen(bo, code, lambda state: state["outcome"])
    for rows in finish["standings"], state["entrants"], state["standings"]:
        assert [row["name"] for row in rows] == ["Adele", "Boris"]
    assert ",Boris," in await get(node, f"api/v1/results/{code}.csv")


async def test_entrants_and_the_calendar_follow_an_edit(node, wires, clock):
    ada, bo = await people(wires, node, "Ada Bo")
    starts_at = clock() + 3_600_000
    code = await sign_up(ada, ada, bo, starts_at=starts_at + 3_600_000, goal=52)
    before = await get(node, f"t/{code}/calendar.ics")
    await bo.refused("forbidden", "edit_tournament", tournament=code, goal=26)
    late = await ada.refused("bad_request", "edit_tournament", tournament=code, starts_at=1)
    assert late["message"] == "that start time is in the past: choose a later one"
    await ada.ok("edit_tournament", tournament=code, starts_at=starts_at, title="Plate", undo="off")
    news = await bo.push("tournament_changed", lambda push: push["starts_at"] == starts_at)
    assert (news["title"], news["may"]) == ("Plate", ["withdraw", "report"])
    after = await get(node, f"t/{code}/calendar.ics")
    assert "SEQUENCE:0" in before and "SEQUENCE:1" in after and "SUMMARY:Plate" in after
    clock.skip(3600)
    final = (await seen(bo, code, lambda state: state["match"]))["match"]
    settings = (await bo.ok("look", match=final))["settings"]
    assert (settings["goal"], settings["undo"]) == (52, "off")
    await ada.refused("wrong_phase", "edit_tournament", tournament=code, goal=26)


async def test_a_player_can_race_in_two_tournaments_at_once(node, wires):
    ada, bo = await people(wires, node, "Ada Bo")
    codes = [await sign_up(owner, ada, bo) for owner in (ada, bo)]
    finals = [*await start(ada, codes[0]), *await start(bo, codes[1])]
    own = (await ada.ok("tournaments"))["tournaments"]
    assert {x["match"] for x in own if x["starts_by"]} == set(finals)
    await tie(dict.fromkeys(finals, (ada, bo)))
    for code in codes:
        assert (await seen(bo, code, lambda x: x["outcome"]))["outcome"]["winners"] == [ada.player]


async def interrupted_final(launch, wires, clock, data, *, stage="open", **options):
    """Restarts a server an hour after its final opened. Gives the tournament and its players."""
    async with running({"data": data}, clock=clock) as server:
        ada, bo = await people(wires, server, "Ada Bo")
        code = await sign_up(ada, ada, bo, pause=60, time_limit=600)
        (final,) = await start(ada, code)
        if stage != "open":
            await begin({final: [ada, bo]})
        if stage in ("played", "decided"):
            await ada.play(final, ["s-w"])
        if stage == "decided":
            await bo.ok("resign", match=final)
        for wire in ada, bo:
            await wire.close()
        await eventually(lambda: not server.node.matches.held(final).state.info.sessions)
    clock.skip(3600)
    server = await launch({"data": data}, **options)
    back = [await wires(server, token=x.token, name=x.player[:5]) for x in (ada, bo)]
    return server, code, final, *back


async def test_at_a_new_address_a_final_waits_for_the_first_to_return_and_then_for_the_rest(
    launch, wires, clock, tmp_path, capsys
):
    command = share_command("https://two.example")
    server, code, final, ada, bo = await interrupted_final(
        launch, wires, clock, tmp_path / "data", share_command=command
    )
    await announce(Config(), server.node.store, server.url, None, server.tunnel)
    assert f"tournament {code} is now at https://two.example/t/{code}\n" in capsys.readouterr().out
    follower = server.node.tournament_follower
    back_by = follower.interruption.ended_at + 600_000
    await seen(bo, code, lambda state: state["starts_by"] >= back_by)

    clock.skip(3600)
    follower.of_tournaments.wake(server.node.tournaments.open(code))
    assert (await follower.settled(code)).open_heats[0].is_waiting
    first_came_at = clock()
    await ada.ok("join", match=final)
    await seen(bo, code, lambda state: state["starts_by"] >= first_came_at + 600_000)
    await tie({final: [ada, bo]})
    assert (await seen(bo, code, lambda x: x["outcome"]))["outcome"]["winners"] == [ada.player]


@pytest.mark.parametrize("stage", ["started", "played", "decided"])
async def test_an_undecided_heat_whose_time_ran_out_while_the_server_was_down_is_raced_again(
    launch, wires, clock, tmp_path, stage
):
    _, code, final, _, bo = await interrupted_final(
        launch, wires, clock, tmp_path / "data", stage=stage
    )
    state = await seen(bo, code, lambda x: x["outcome"] or x["match"] not in (None, final))
    assert bool(state["outcome"]) == (stage == "decided")


def test_the_time_to_return_begins_when_the_tunnel_has_its_new_address():
    now = 0
    interruption = Interruption(lambda: now)
    ends = []
    for now, address in (0, "one"), (5, "one"), (9, None), (70_000, None), (70_005, "two"):  # noqa: B007
        interruption.note_tunnel(address)
        ends.append(interruption.ended_at)
    assert ends == [0, 0, 9, 70_000, 70_005]
