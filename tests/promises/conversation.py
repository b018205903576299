"""An evening that uses every request and hears every push, so that its frames can be checked."""

from engine.game import deal
from engine.race.settings import DAY
from engine.solver import first_win, solve
from tests.conformance import SEED, WIN
from tests.support.boards import careless_line
from tests.support.club import skip_to_noon
from tests.support.sharing import tunnel_of
from tests.support.wire import Wires


async def converse(server, clock):
    skip_to_noon(clock)
    async with Wires() as wires:
        ada, bo, cy = [await wires(server, name) for name in ("Ada", "Bo", "Cy")]
        code = await _lobby(ada, bo, cy)
        await _race(code, ada, bo, cy, await wires(server, "Bo", token=bo.token))
        await _party(ada, bo, cy)
        await _tournament(ada, bo, cy)
        await _teams(ada, bo)
        await _ahead(ada)
        await _recognition(ada, bo, await wires(tunnel_of(server), "Stranger"))
        await _help(ada, bo)
        await _club(server, clock, ada, bo, cy)


async def _lobby(ada, bo, cy):
    await ada.ok("hello", name="Ada")
    await ada.ok("ping")
    code = (await ada.ok("create", seed=SEED, public=True, countdown=0.01))["match"]
    for wire in (ada, bo, cy):
        await wire.ok("join", match=code)
    await ada.ok("races", subscription=1)
    await ada.ok("unsubscribe", subscription=1)
    await cy.ok("look", match=code, subscription=1)
    await ada.ok("settings", match=code, goal=26)
    await ada.ok("add_bot", match=code, level=1)
    await ada.ok("kick", match=code, player=cy.player)
    await cy.push("removed")
    await cy.push("outdated")
    await ada.ok("lock", match=code)
    await bo.ok("ready", match=code)
    await bo.ok("chat", match=code, text="hello")
    await bo.ok("react", match=code, reaction="wow")
    for push in ("lobby", "chat", "reaction"):
        await ada.push(push)
    return code


async def _race(code, ada, bo, cy, bo_again):
    await ada.ok("start", match=code)
    for push in ("countdown", "started"):
        await ada.push(push)
    await cy.ok("watch", match=code)
    await ada.ok("move", match=code, n=1, moves=[WIN[0]])
    await ada.ok("undo", match=code, n=2)
    await ada.refused("out_of_order", "undo", match=code, n=9)
    await cy.push("moved")
    if not any("board" in x for push in cy.pushes("moved") for x in push["actions"]):
        await cy.push("moved", lambda push: "board" in push["actions"][-1])
    for push in ("progress", "audience"):
        await ada.push(push)
    await cy.ok("unwatch", match=code)
    board = (await bo_again.ok("join", match=code))["board"]
    await bo.push("replaced")
    await bo_again.ok("move", match=code, n=1, moves=[WIN[0]])
    await bo.ok("resign", match=code)
    await ada.ok("hand_over", match=code, player=bo.player)
    await bo.ok("end", match=code)
    await ada.push("finished")
    for request in ("look", "record", "review", "splits", "challenge", "rematch", "leave"):
        await bo.ok(request, match=code)
    for push in ("rematch", "may", "next_race"):
        await ada.push(push)
    await cy.ok("hint", board=board)
    await cy.ok("deal")
    await cy.ok("keep", seed=SEED, runs=[{"name": "Cy", "steps": [[900, WIN[0]]]}])


async def _party(ada, bo, cy):
    created = await ada.ok("create", title="Friday")
    code, party = created["match"], created["party"]
    for wire in (bo, cy):
        await wire.ok("party", party=party, follow=True)
    await ada.ok("title", party=party, title="Saturday")
    await ada.ok("cohost", party=party, player=bo.player)
    await ada.ok("mute", match=code, player=cy.player)
    await ada.ok("delete_lines", match=party, player=cy.player)
    await cy.push("notice")
    await ada.ok("report", match=code, player=cy.player, reason="chat")
    await ada.ok("overlay", party=party)
    await ada.ok("readmit", party=party, player=cy.player)
    closes_at = (await ada.ok("ping"))["now"] + 60_000
    posted = (await ada.ok("post_deal", party=party, closes_at=closes_at, countdown=0))["deal"]
    attempt = (await bo.ok("play_deal", party=party, deal=posted))["match"]
    for request in ("join", "start", "resign"):
        await bo.ok(request, match=attempt)
    await bo.ok("party", party=party)
    await ada.ok("cancel_deal", party=party, deal=posted)
    await bo.push("party_changed")
    await bo.ok("party", party=party, follow=False)
    for request in ("party_news", "party_daily", "new_season"):
        await bo.ok(request, party=party)
    await bo.ok("parties")
    await bo.ok("resolve", code=party)
    await bo.ok("results", code=party, csv=True)


async def _teams(ada, bo):
    code = (await ada.ok("create", seed=SEED, teams=2))["match"]
    for wire in (ada, bo):
        await wire.ok("join", match=code)
    await bo.ok("team", match=code, team=1)
    await ada.ok("balance_teams", match=code)
    await ada.ok("handicap", match=code, player=bo.player, goal=10)
    await ada.ok("even_out", match=code)
    await ada.ok("end", match=code)
    await bo.push("finished", lambda push: push["match"] == code)


async def _help(ada, bo):
    dealt = deal("example-7")
    code = (await ada.ok("create", seed=dealt.seed, countdown=0))["match"]
    for wire in (ada, bo):
        await wire.ok("join", match=code)
    await ada.ok("allow_hints", match=code, player=bo.player)
    await ada.ok("handicap", match=code, player=ada.player, goal=2)
    await ada.ok("start", match=code)
    line = [str(move) for move in careless_line(dealt)]
    await bo.play(code, line)
    await ada.play(code, [str(move) for move in first_win(dealt, goal=2).moves])
    await bo.ok("rewind", match=code, n=len(line) + 1)
    await ada.ok("end", match=code)


async def _recognition(ada, bo, stranger):
    party = (await ada.ok("create"))["party"]
    for follow in True, False:
        await bo.ok("party", party=party, follow=follow)
    await stranger.ok("absent_members", party=party)
    await stranger.ok("recognitions")
    await stranger.ok("ask_recognition", party=party, name="Zed")
    (asked,) = (await ada.ok("recognitions"))["waiting"]
    await ada.ok("decline_recognition", requests=[asked["request"]])
    await stranger.ok("withdraw_recognition")
    await stranger.ok("ask_recognition", party=party, player=bo.player, label="Firefox")
    (asked,) = (await ada.push("recognitions_changed", lambda push: push["waiting"]))["waiting"]
    await ada.ok("recognise", request=asked["request"])
    await bo.push("devices_changed")


async def _ahead(ada):
    code = (await ada.ok("create", seed=SEED, countdown=0.01))["match"]
    await ada.ok("join", match=code)
    await ada.ok("start", match=code)
    await ada.push("started", lambda push: push["match"] == code)
    await ada.ok("move", match=code, n=1, moves=["s-w"])
    await ada.ok("undo", match=code, n=2)
    await ada.ok("join", match=code)
    await ada.ok("end", match=code)


async def _tournament(ada, bo, cy):
    code = (await ada.ok("create_tournament", title="Cup", countdown=0))["tournament"]
    for wire in (ada, bo, cy):
        await wire.ok("enter", tournament=code)
    await ada.ok("edit_tournament", tournament=code, goal=52)
    await cy.ok("withdraw", tournament=code)
    await ada.ok("enter_bot", tournament=code, level=1)
    bot = (await ada.ok("tournament", tournament=code))["entrants"][-1]["player"]
    await ada.ok("remove_entrant", tournament=code, player=bot)
    await ada.ok("start_tournament", tournament=code)
    await ada.ok("pause_tournament", tournament=code)
    await bo.push("tournament_changed", lambda push: push["match"])
    final = (await bo.ok("tournament", tournament=code))["match"]
    for wire in (ada, bo):
        await wire.ok("join", match=final)
    await bo.push("started", lambda push: push["match"] == final)
    for wire in (ada, bo):
        await wire.ok("resign", match=final)
    await bo.push("tournament_changed", lambda push: push["phase"] == "finished")
    await bo.ok("tournament", tournament=code)
    await bo.ok("tournaments")
    await ada.ok("rerace", tournament=code, match=final)
    await ada.ok("cancel_tournament", tournament=code)


async def _club(server, clock, ada, bo, cy):
    async def play(code, *wires):
        for wire in wires:
            await wire.ok("join", match=code)
        await wires[0].ok("start", match=code)
        # A race in which no card comes home rates nobody.
        dealt = (await server.node.matches.find(code)).info.deal
        await wires[0].play(code, [*map(str, solve(dealt, goal=2).moves)])
        for wire in wires:
            await wire.ok("resign", match=code)

    first = await ada.ok("create", rounds=2, countdown=0)
    await play(first["match"], ada, bo)
    await play((await ada.ok("create", daily=True, countdown=0))["match"], ada)
    await ada.ok("result", match=first["match"])
    for request in ("series", "next_round"):
        await ada.ok(request, series=first["series"])
    for request in ("daily", "leaderboard", "profile", "history", "quick"):
        await ada.ok(request)
    await ada.ok("rename", name="Lady Ada")
    await cy.ok("link", code=(await ada.ok("link_code"))["code"])
    await cy.push("identity")
    await ada.ok("recovery_key")
    linked = (await ada.ok("devices"))["devices"][-1]["device"]
    await ada.ok("unlink", device=linked, player=ada.player)
    clock.skip(DAY)
    await ada.ok("archive")
    await bo.ok("erase", player=bo.player)
