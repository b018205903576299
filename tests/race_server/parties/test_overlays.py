"""An overlay reads a party and watches its races without being one of its people."""

from tests.support.server import running
from tests.support.tournaments import begin, give_up, seen, sign_up
from tests.support.wire import Wires, lobby, race


async def test_an_overlay_is_on_no_list_hears_no_chat_and_outlasts_a_lock(tmp_path):
    async with running({"data": tmp_path}) as node, Wires() as wires:
        ann, bob, obs, late = [await wires(node, name) for name in ("Ann", "Bob", "OBS", "Late")]
        code = await race(ann, bob)
        party = (await ann.ok("look", match=code))["party"]
        await ann.ok("chat", match=code, text="between us")
        assert (await obs.ok("watch", match=code, unseen=True))["chat"] == []
        await ann.ok("lock", match=code, locked=True)
        await ann.ok("end", match=code)
        following = (await ann.ok("rematch", match=code))["match"]

        state = await obs.ok("party", party=party, unseen=True)
        assert state["match"] == following
        assert [x["name"] for x in state["members"] + state["guests"]] == ["Ann", "Bob"]
        assert (await obs.ok("look", match=following))["chat"] == []
        assert (await ann.ok("parties"))["parties"][0]["names"] == ["Bob"]
        await late.refused("forbidden", "party", party=party, unseen=True)
        await bob.refused("forbidden", "watch", match=following, unseen=True)
        await obs.refused("forbidden", "join", match=following)

        # It is no member, so as a person it is a guest of the locked party, and can be removed.
        assert (await obs.ok("watch", match=following))["chat"] == []
        assert [x["name"] for x in (await ann.ok("party", party=party))["guests"]] == ["OBS"]
        await ann.ok("kick", match=following, player=obs.player)
        await ann.ok("lock", match=following, locked=False)
        await obs.refused("forbidden", "party", party=party, unseen=True)


async def test_an_overlay_code_invites_nobody_and_a_new_one_shuts_overlays_out(node, wires):
    ann, bob, obs, thief = [await wires(node, name) for name in ("Ann", "Bob", "OBS", "Thief")]
    code = await lobby(ann, bob, seed=None, rounds=2)
    party = (await ann.ok("look", match=code))["party"]
    await bob.refused("forbidden", "overlay", party=party)
    address = (await ann.ok("overlay", party=party))["code"]
    assert (await ann.ok("overlay", party=party))["code"] == address
    await ann.ok("chat", match=code, text="between us")

    assert (await obs.ok("party", party=address, unseen=True))["match"] == code
    await obs.ok("watch", match=code, unseen=True)
    await thief.refused("not_found", "party", party=address, follow=True)
    for request in ("look", "join", "watch"):
        await thief.refused("forbidden", request, match=code)
    await obs.refused("forbidden", "join", match=code)
    await obs.refused("forbidden", "watch", match=code)
    await obs.refused("forbidden", "chat", match=code, text="hello")

    assert (await ann.ok("overlay", party=party, renew=True))["code"] != address
    await obs.push("resync")
    await obs.refused("forbidden", "watch", match=code, unseen=True)
    await obs.refused("not_found", "party", party=address, unseen=True)
    assert party not in str(obs.frames) and "between us" not in str(obs.frames)


async def test_a_tournaments_overlay_code_shows_its_heats_and_invites_nobody(node, wires):
    ann, bob, obs, fan = [await wires(node, name) for name in ("Ann", "Bob", "OBS", "Fan")]
    cup = await sign_up(ann, ann, bob, spectator_delay=0)
    await bob.refused("forbidden", "overlay", party=cup)
    address = (await ann.ok("overlay", party=cup))["code"]
    state = await obs.ok("tournament", tournament=address, follow=True)
    assert (state["tournament"], len(state["entrants"]), state["may"]) == (address, 2, [])
    await obs.refused("not_found", "enter", tournament=address)

    await ann.ok("start_tournament", tournament=cup)
    heat = (await obs.push("tournament_changed", lambda push: push["watch"]))["watch"]
    await begin({heat: [ann, bob]})
    await obs.ok("watch", match=heat, unseen=True)
    await ann.ok("chat", match=heat, text="between us")
    await fan.refused("forbidden", "watch", match=heat)
    await fan.ok("tournament", tournament=cup)
    assert (await fan.ok("watch", match=heat))["tournament"] == cup
    await give_up(heat, ann, bob)
    await seen(obs, address, lambda state: state["outcome"])
    for request in ("look", "record"):
        await obs.ok(request, match=heat)

    await ann.ok("overlay", party=cup, renew=True)
    await obs.refused("not_found", "tournament", tournament=address)
    party = (await ann.ok("create"))["party"]
    of_party = (await ann.ok("overlay", party=party))["code"]
    await obs.refused("not_found", "tournament", tournament=of_party)
    assert not any(secret in str(obs.frames) for secret in (cup, party, "between us"))


async def test_only_an_open_race_between_rivals_has_appeal(tmp_path):
    async with running({"data": tmp_path}) as node, Wires() as wires:
        field = [await wires(node, name) for name in ("Ann", "Bob", "Cy", "Di")]
        ann, bob, cy, _ = field
        waiting, alone = await lobby(ann, bob, public=True), await race(ann, public=True)
        await race(ann, bob, cy)
        three = await race(ann, bob, cy, public=True)
        await cy.ok("resign", match=three)
        made = await ann.ok("create_tournament", title="Cup", heat_size=2, public=True, countdown=0)
        cup = made["tournament"]
        for wire in field:
            await wire.ok("enter", tournament=cup)
        await ann.ok("start_tournament", tournament=cup)
        heats = {wire: (await wire.ok("tournament", tournament=cup))["match"] for wire in field}
        await begin({x: [wire for wire in field if heats[wire] == x] for x in heats.values()})
        listed = {x["match"]: (x["phase"], x["appeal"]) for x in (await cy.ok("races"))["races"]}
        assert (listed.pop(waiting), listed.pop(three)) == (("lobby", 0), ("racing", 2))
        assert alone in listed
        assert list(listed.values()) == [("racing", 0)] * 3
