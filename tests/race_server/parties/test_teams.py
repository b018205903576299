"""Teams over the socket: through a series, in a large field, and under a spectator delay."""

from engine.race import read_record
from tests.conformance import WIN
from tests.support.racing import board_after
from tests.support.wire import eventually, race, record

FIRST_HOME = WIN[: next(n for n in range(99) if board_after(n).home > 1)]


def teams_in(rows):
    return {row["name"]: row["team"] for row in rows}


async def bring_one_home(wire, code):
    for n, move in enumerate(FIRST_HOME, 1):
        await wire.ok("move", match=code, n=n, moves=[move])


async def test_teams_last_through_a_series_and_its_tables(club, wires):
    ada, bo, cy = [await wires(club.servers[n % 2], x) for n, x in enumerate(("Ada", "Bo", "Cy"))]
    made = await ada.ok("create", rounds=3, teams=2, countdown=0, bots=[1, 5], goal=26)
    first, series = made["match"], made["series"]
    for wire in (ada, bo, cy):
        await wire.ok("join", match=first)
    await bo.refused("forbidden", "balance_teams", match=first)
    await ada.ok("balance_teams", match=first)
    teams = teams_in((await bo.ok("look", match=first))["players"])
    assert teams["Snail"] == teams["Cheetah"]
    await cy.ok("team", match=first, team=teams["Snail"])
    teams["Cy"] = teams["Snail"]
    await ada.ok("start", match=first)
    for wire in (ada, bo, cy):
        await wire.ok("resign", match=first)
    finished = await bo.push("finished")
    assert teams_in(finished["standings"]) == teams
    best = next((x["team"], x["place"], x["won"]) for x in finished["teams"])
    assert best == (teams["Snail"], 1, True)
    assert read_record(await record(ada, first)).info.finish.teams[0].team == best[0]
    for state in (await bo.ok("series", series=series), await bo.ok("party", party=series)):
        assert teams_in(state["table"]) == teams
        assert next((x["team"], x["points"], x["wins"]) for x in state["teams"]) == (best[0], 2, 1)

    second = (await bo.ok("next_round", series=series))["match"]
    await ada.ok("end", match=second)
    third = (await bo.ok("next_round", series=series))["match"]
    for wire in (cy, bo, ada):
        state = await wire.ok("join", match=third)
    assert teams_in(state["players"]) == teams
    await ada.ok("settings", match=third, teams=None)
    plain = await ada.ok("look", match=third)
    assert not {"teams", "team"} & {*plain, *plain["settings"], *plain["players"][0]}
    await ada.refused("bad_request", "create_tournament", title="Cup", teams=2)


async def test_teams_take_in_a_large_field_and_keep_the_spectator_delay(club, wires):
    ada, bo, cy, wes = [await wires(club.servers[0], x) for x in ("Ada", "Bo", "Cy", "Wes")]
    others = [await wires(club.servers[0], f"P{n}") for n in range(15)]
    code = await race(ada, bo, cy, *others, teams=3, spectator_delay=600)
    await bring_one_home(bo, code)
    progress = await ada.push("progress", lambda push: push["teams"][0]["score"] > 0)
    assert len(progress["players"]) < 18
    assert [(x["team"], x["size"]) for x in progress["teams"]] == [(2, 6), (1, 6), (3, 6)]

    await cy.ok("resign", match=code)
    seen = [await wire.ok("watch", match=code) for wire in (wes, cy)]
    earlier = len(cy.frames)
    await ada.ok("resign", match=code)
    seen.append(
        await eventually(
            lambda: next((x for x in cy.frames[earlier:] if x["type"] == "progress"), None)
        )
    )
    assert {row["score"] for frame in seen for row in frame["teams"]} == {0}
