"""An evening that leaves every kind of log in a store, and the pages that show what it left."""

import pytest
from msgspec import to_builtins

from clients.sdk import Refused
from race_server.admin.moderation.orders import Moderator
from race_server.store.archive.archiver import move_to_archive
from tests.promises import week
from tests.support.club import finish

# These tokens were made up for the fixtures, and open nothing else.
TOKENS = {name: f"the-fixture-token-of-{name}" for name in ("ada", "bo", "phone", "cy", "di", "ed")}


async def play(club):
    """Gives the codes and keys that `read_back` needs, and a match's record."""
    ada, bo, phone, cy, di, ed = [await club.player(x.title(), token=TOKENS[x]) for x in TOKENS]
    await phone.club.link_device((await ada.club.link_code()).code, "A phone")
    first = await ada.request("create", rounds=3, countdown=0, goal=26, bots=[5], public=True)
    seats = await club.start(first["match"], ada, bo)
    await seats[1].say("viel Glück 🍀")
    seats[1].play("s-w")
    await seats[1].settled()
    seats[1].undo()
    await club.win(seats[0], seconds=45)
    await finish(seats)
    await club.daily(ada, seconds=240)
    await club.settle(bo, ada)
    await club.ranked_race(ada, bo)
    await bo.club.rename("Bob")
    codes = {"finished": first["match"], "series": first["series"]}
    codes |= await _team_party(club, ada, bo, cy) | await _tournaments(club, ada, bo, cy)
    codes |= await _orders(club, ada, cy, di, ed)
    await _archive(club, codes, ada)
    codes |= await week.play(club)
    codes["recovery key"] = await ada.club.recovery_key()
    running, _ = await club.start(await ada.create(countdown=0), ada, bo)
    running.play("s-w")
    await running.settled()
    return codes | {"running": running.code}, await ada.record(first["match"])


async def _team_party(club, ada, bo, cy):
    created = await ada.request("create", teams=2, countdown=0, title="Friday")
    code, party = created["match"], created["party"]
    for client, team in (ada, 1), (bo, 2), (cy, 1):
        await (seat := await client.join(code)).choose_team(team)
    await seat.say("go, team")
    await ada.request("cohost", party=party, player=bo.player)
    await ada.request("mute", match=code, player=cy.player)
    await club.play(code, ada, bo, cy)
    return {"teams": code, "party": party}


async def _tournaments(club, ada, bo, cy):
    played = await ada.tournaments.create("Cup", heat_size=2, advance=1, countdown=0)
    coming = await ada.tournaments.create("Next week's cup", heat_size=2, advance=1)
    await cy.tournaments.enter(coming.code)
    for client in (ada, bo):
        await client.tournaments.enter(played.code)
    await played.start()
    final = await anext(played.heats())
    seats = [await client.join(final) for client in (bo, ada)]
    await seats[0].until(lambda: seats[0].racing)
    await club.lead(seats[0])
    await finish(seats)
    await played.finished()
    return {"tournament": played.code, "sign-up": coming.code}


async def _orders(club, ada, cy, di, ed):
    voided, erased = await club.race(di, ada), await club.race(ada, ed)
    moderator = Moderator(club.store, club.clock)
    await moderator.end(await di.create())
    await moderator.void(voided)
    await moderator.rename(cy.player, "Cyril")
    await di.tournaments.create("A banned player's cup")
    await moderator.ban(di.player)
    await moderator.erase(ed.player)
    return {"voided": voided, "erased": erased}


async def _archive(club, codes, ada):
    """A match that is wholly in the archive, and a party that has gone on since it moved."""
    for log in (f"match:{codes['teams']}", f"party:{codes['party']}"):
        assert await move_to_archive(club.store.live, club.store.files, log)
    await ada.request("title", party=codes["party"], title="Saturday")


async def read_back(club, codes):
    """What the stored data says, through a device that was linked to Ada's identity."""
    client = await club.player("Ada", token=TOKENS["phone"])
    running, pages = await client.join(codes["running"]), client.club
    return to_builtins(
        {
            "player": client.player,
            "standings": [
                (row.name, row.kind, row.status, row.home, row.moves, row.time)
                for row in (await client.look(codes["finished"])).standings
            ],
            "running": (running.board.to_json(), [len(x) for x in running.gestures]),
            "leaderboard": await pages.leaderboard(),
            "profile": await pages.profile(),
            "history": await pages.history(),
            "series": await pages.series(codes["series"]),
            "daily": await pages.daily(),
            "daily deal": (await client.request("create", daily=True))["commitment"],
            **(await _since_format_2(club, client, codes) if "party" in codes else {}),
            **({"week": await week.read_back(club, codes)} if "week" in codes else {}),
        }
    )


async def _since_format_2(club, client, codes):
    found = {
        "party": await client.request("party", party=codes["party"]),
        "teams": await client.request("look", match=codes["teams"]),
        "archived record": await client.record(codes["teams"]),
        "tournament": await client.request("tournament", tournament=codes["tournament"]),
        "sign-up": await client.request("tournament", tournament=codes["sign-up"]),
        "own tournaments": await client.tournaments.own(),
        "voided": await client.club.result(codes["voided"]),
        "erased": [row.name for row in (await client.look(codes["erased"])).standings],
        "devices": await client.club.devices(),
    }
    with pytest.raises(Refused, match="banned"):
        await (await club.player("Di", token=TOKENS["di"])).create()
    recovered = await (await club.player("New")).club.link_device(codes["recovery key"])
    return found | {"recovered": recovered}
