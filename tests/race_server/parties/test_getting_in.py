"""Who gets into a party, and what takes them out of it again."""

import pytest

from engine.race import read_record
from race_server.admin.moderation.orders import Moderator
from tests.conformance import SEED, WIN
from tests.support.tournaments import seen
from tests.support.wire import eventually, lobby, race, record


@pytest.fixture
async def people(node, wires):
    return [await wires(node, name) for name in ("Ada", "Bo", "Cy", "Zed")]


async def party_of(wire, code):
    return (await wire.ok("look", match=code))["party"]


async def members(wire, party):
    return [row["name"] for row in (await wire.ok("party", party=party))["members"]]


async def test_a_rematch_that_turns_private_shuts_strangers_out(people):
    ada, bo, cy, zed = people
    first = await race(ada, bo, public=True)
    for wire in (cy, zed):
        await wire.ok("watch", match=first)
    await ada.ok("end", match=first)
    second = (await ada.ok("rematch", match=first))["match"]
    await zed.push("next_race", lambda push: push["next_race"])
    await cy.ok("watch", match=second)
    await ada.ok("settings", match=second, public=False)
    await zed.push("next_race", lambda push: push["next_race"] is None)
    await cy.push("resync", lambda push: push["match"] == second)
    for wire in (bo, cy, zed):
        for request in ("look", "watch", "join"):
            await wire.refused("forbidden", request, match=second)
        for code in (first, second):
            await wire.refused("forbidden", "chat", match=code, text="hello?")
    assert (await ada.ok("join", match=second))["waiting_for"] == [ada.player]


async def test_a_hosts_rematch_can_be_private_from_the_start(people):
    ada, bo, *_ = people
    first = await race(ada, bo, public=True)
    await ada.ok("end", match=first)
    await bo.refused("forbidden", "rematch", match=first, public=False)
    second = (await ada.ok("rematch", match=first, public=False))["match"]
    await bo.refused("forbidden", "rematch", match=first)
    assert second not in str(bo.frames) and not (await bo.ok("races"))["races"]


async def test_a_finished_matchs_code_shows_that_match_and_nothing_else(people):
    ada, bo, _, zed = people
    first = await race(ada, bo, seed=None, rounds=2)
    party = await party_of(ada, first)
    await bo.ok("chat", match=first, text="between us")
    await ada.ok("end", match=first)
    second = (await ada.ok("rematch", match=first))["match"]
    for request in ("look", "watch", "challenge", "review"):
        await zed.ok(request, match=first)
    await zed.refused("forbidden", "rematch", match=first)
    await zed.refused("forbidden", "chat", match=first, text="hello?")
    assert read_record(await record(zed, first)).info.match == first
    for request in ("profile", "history"):
        await zed.ok(request, player=ada.player)
    await zed.ok("result", match=first)
    await ada.ok("chat", match=second, text="still between us")
    assert (await zed.ok("look", match=first))["may"] == ["report", "watch", "record", "review"]
    assert not [x for x in (party, second, "between us") if x in str(zed.frames)]
    state = await ada.ok("party", party=party)
    assert [x["name"] for x in state["members"] + state["guests"]] == ["Ada", "Bo"]


async def test_a_race_that_never_started_is_a_challenge_without_attempts(people):
    ada, bo, _, zed = people
    code = await lobby(ada, bo)
    await ada.ok("end", match=code)
    assert (await zed.ok("challenge", match=code))["rows"] == []


async def test_reading_makes_no_member_and_coming_in_afterwards_does(people):
    ada, bo, cy, _ = people
    code = await lobby(ada, seed=None, public=True, rounds=2)
    party = await party_of(ada, code)
    for wire in (bo, cy):
        await wire.ok("party", party=party)
        await wire.ok("party", party=party, follow=False)
        await wire.ok("series", series=party)
    assert await members(ada, party) == ["Ada"]
    assert (await bo.ok("join", match=code))["party"] == party
    await ada.ok("lock", match=code)
    await cy.refused("forbidden", "party", party=party)
    assert await party_of(cy, code) is None and await members(ada, party) == ["Ada", "Bo"]


async def test_an_unlinked_device_is_out_at_once(people, node, wires):
    ada, bo, *_ = people
    code = await lobby(ada, bo)
    party, phone = await party_of(ada, code), await wires(node, "Phone")
    await phone.ok("link", code=(await bo.ok("link_code"))["code"])
    await phone.ok("party", party=party, follow=True)
    device = (await bo.ok("devices"))["devices"][-1]["device"]
    await bo.ok("unlink", device=device, player=bo.player)
    await phone.push("party_changed", lambda push: push["state"] is None)
    await phone.ok("party", party=party, follow=False)
    await ada.ok("lock", match=code)
    await phone.refused("forbidden", "party", party=party)
    assert await members(ada, party) == ["Ada", "Bo"]


async def test_a_friend_who_is_let_back_in_returns_to_the_same_lobby_with_their_lines(people):
    ada, bo, *_ = people
    code = await lobby(ada, bo)
    await bo.ok("chat", match=code, text="hello")
    await ada.ok("kick", match=code, player=bo.player)
    await bo.push("removed")
    await bo.refused("forbidden", "join", match=code)
    state = await ada.ok("look", match=code)
    assert state["chat"] == [] and "readmit" in state["may_for"][bo.player]
    await ada.ok("readmit", party=state["party"], player=bo.player)
    assert [line["text"] for line in (await bo.ok("join", match=code))["chat"]] == ["hello"]
    await ada.ok("end", match=code)
    assert read_record(await record(ada, code)).seat_of(bo.player)


@pytest.mark.parametrize("is_connected", [True, False])
async def test_a_banned_owner_is_never_host_or_awaited(people, node, clock, is_connected):
    ada, bo, cy, _ = people
    code = await lobby(ada, bo, cy)
    party = await party_of(ada, code)
    await (ada.ok("party", party=party, follow=True) if is_connected else ada.close())
    await Moderator(node.node.store, clock).ban(ada.player)
    await bo.push("lobby", lambda push: push["host"] == bo.player and push["total"] == 2)
    await bo.push("may", lambda push: "start" in push["may"])
    if is_connected:
        assert (await ada.ok("watch", match=code))["may"] == ["watch"]
        await ada.ok("party", party=party, follow=True)
    state = await cy.ok("look", match=code)
    assert (state["owner"], state["waiting_for"]) == (bo.player, [bo.player, cy.player])
    assert await members(bo, party) == ["Bo", "Cy"]


async def test_a_name_follows_its_player_into_the_lobby_and_the_party(people, node, wires):
    ada, bo, cy, _ = people
    code = await lobby(ada, bo, cy)
    party = await party_of(ada, code)
    await cy.ok("leave", match=code)
    await bo.ok("rename", name="Bodil")
    await cy.ok("rename", name="Cyril")
    await ada.push("lobby", lambda push: push["players"][-1]["name"] == "Bodil")

    async def is_renamed():
        return await members(ada, party) == ["Ada", "Bodil", "Cyril"]

    await eventually(is_renamed)


async def test_a_bot_that_was_removed_in_the_race_stays_out_of_the_rematch(people):
    ada, *_ = people
    code = await race(ada, bots=[1, 2])
    bot = next(x for x in (await ada.ok("look", match=code))["players"] if x["level"] == 1)
    await ada.ok("kick", match=code, player=bot["player"])
    await ada.ok("end", match=code)
    state = await ada.ok("look", match=(await ada.ok("rematch", match=code))["match"])
    assert [row["level"] for row in state["players"]] == [2]


async def test_a_host_who_only_watches_holds_nobody_up(people):
    ada, bo, cy, _ = people
    code = await lobby(ada, bo, cy)
    await ada.ok("leave", match=code)
    state = await ada.ok("watch", match=code)
    assert (state["host"], state["waiting_for"]) == (ada.player, [bo.player, cy.player])
    assert "start" in state["may"] and "ready" not in state["may"]
    for wire in (bo, cy):
        await wire.ok("ready", match=code)
    assert (await ada.ok("look", match=code))["phase"] == "racing"


async def test_balancing_counts_those_who_are_still_on_the_results(people):
    ada, bo, cy, zed = people
    first = await lobby(*people, teams=2)
    for wire in people:
        await wire.ok("team", match=first, team=1)
    await ada.ok("end", match=first)
    second = (await ada.ok("rematch", match=first))["match"]
    for wire in (ada, bo):
        await wire.ok("join", match=second)
    await ada.ok("balance_teams", match=second)
    state = await ada.ok("look", match=second)
    assert [x["player"] for x in state["awaited"]] == [cy.player, zed.player]
    assert sorted(x["team"] for x in state["players"] + state["awaited"]) == [1, 1, 2, 2]


async def test_a_friend_on_the_old_results_hears_of_the_countdown(club, wires):
    ada, bo, cy = [await wires(club.servers[n // 2], name) for n, name in enumerate("ABC")]
    first = await lobby(ada, bo, cy, countdown=30)
    await ada.ok("end", match=first)
    second = (await ada.ok("rematch", match=first))["match"]
    for request in ("join", "ready"):
        for wire in (ada, bo):
            await wire.ok(request, match=second)
    await cy.push("next_race", lambda push: push["next_race"]["auto_start_at"])
    await ada.ok("start", match=second)
    told = await cy.push("next_race", lambda push: push["next_race"]["phase"] == "countdown")
    assert told["next_race"]["starts_at"] == (await ada.push("countdown"))["starts_at"]


async def test_new_terms_tell_those_whom_they_make_unready(people):
    ada, bo, cy, _ = people
    code = await lobby(ada, bo, cy)
    await bo.ok("ready", match=code)
    await ada.ok("settings", match=code, countdown=3)
    await ada.ok("settings", match=code, goal=26)
    for wire in (bo, cy):
        await wire.push("lobby", lambda push: push["settings"]["goal"] == 26)
    assert [push["notice"]["key"] for push in bo.pushes("notice")] == ["terms_changed"]
    assert not cy.pushes("notice")


async def test_a_delayed_spectator_is_not_shown_the_finish_early(people, clock):
    ada, bo, cy, zed = people
    clock.stop()
    code = await race(ada, bo, spectator_delay=60)
    await cy.ok("watch", match=code)
    await ada.play(code, WIN[:3])
    await ada.ok("end", match=code)
    state = await cy.ok("look", match=code)
    assert not cy.pushes("finished") and "record" not in state["may"]
    # Whoever asks for the result gets it.
    assert state["phase"] == "finished" and state["delayed_until"]
    await cy.ok("record", match=code)
    state = await zed.ok("look", match=code)
    assert state["delayed_until"] - state["now"] == 60_000
    clock.skip(60)
    await cy.push("may", lambda push: "record" in push["may"])
    assert (await zed.ok("look", match=code))["delayed_until"] is None


async def test_ending_is_offered_once_the_others_are_idle_and_a_move_pushes_no_offer(people, clock):
    ada, bo, *_ = people
    code = await race(ada, bo)
    await bo.ok("resign", match=code)
    await bo.push("may", lambda push: "watch" in push["may"])
    told = len(bo.pushes("may"))
    await ada.play(code, WIN[:3])
    await bo.push("progress", lambda push: any(x["moves"] == 3 for x in push["players"]))
    assert len(bo.pushes("may")) == told
    clock.skip(121)
    await bo.push("may", lambda push: "end" in push["may"])
    await ada.play(code, WIN[3:4], n=3)
    await eventually(lambda: "end" not in bo.pushes("may")[-1]["may"])
    clock.skip(121)
    await bo.push("may", lambda push: "end" in push["may"])
    await bo.ok("end", match=code)


async def test_a_kept_game_gets_a_party_only_from_its_player(people):
    ada, _, _, zed = people
    runs = [{"name": "Ada", "steps": [[900, WIN[0]]]}]
    code = (await ada.ok("keep", seed=SEED, runs=runs))["match"]
    await zed.refused("forbidden", "rematch", match=code)
    assert await party_of(ada, code) is None
    following = (await ada.ok("rematch", match=code))["match"]
    assert (await ada.ok("rematch", match=code))["match"] == following
    assert await party_of(ada, code) == await party_of(ada, following) is not None
    assert (await zed.ok("look", match=code))["rematch"] is None


async def test_an_unbanned_viewer_hears_of_their_rights_and_of_the_party_again(node, people, clock):
    ada, _, _, zed = people
    code, moderator = await lobby(ada), Moderator(node.node.store, clock)
    cup = (await ada.ok("create_tournament", title="Cup"))["tournament"]
    await moderator.ban(zed.player)
    await seen(zed, cup, lambda state: "enter" not in state["may"])
    await zed.ok("tournament", tournament=cup, follow=True)
    assert "join" not in (await zed.ok("watch", match=code))["may"]

    await moderator.ban(zed.player, banned=False)
    await zed.push("tournament_changed", lambda push: "enter" in push["may"])
    await zed.push("resync")
    assert "join" in (await zed.ok("watch", match=code))["may"]
    await ada.ok("chat", match=code, text="welcome back")
    await zed.push("chat")
