"""A group's week, which adds to the evening all that is stored since format 3."""

from engine.game import deal
from engine.race.settings import DAY
from engine.solver import first_win
from race_server.admin.moderation.orders import Moderator
from race_server.admin.moderation.overview import all_reports
from race_server.admin.salvage import Losses
from race_server.store.archive.archiver import move_to_archive
from tests.support.boards import careless_line
from tests.support.club import finish
from tests.support.racing import play_line
from tests.support.sharing import tunnel_of
from tests.support.wire import Wires, eventually

# These tokens were made up for the fixtures, and open nothing else.
TOKENS = {name: f"the-fixture-token-of-{name}" for name in ("flo", "gus", "hal", "new-phone")}


async def play(club):
    """Gives the codes that `read_back` needs. The club's server must be shared."""
    flo, gus, hal = [await club.player(x.title(), token=TOKENS[x]) for x in ("flo", "gus", "hal")]
    created = await flo.request("create", seed="example-7", countdown=0)
    party, helped = created["party"], created["match"]
    await _race_with_help(club, helped, flo, gus)
    await flo.request("new_season", party=party)
    attempt = await _posted_deals(club, party, flo, gus)
    await _abuse(club, party, helped, flo, gus, hal)
    await _recognition(club, party, flo, hal)
    overlay = (await flo.request("overlay", party=party))["code"]
    await (await club.player("Overlay")).request("party", party=overlay, unseen=True)
    for log in (f"match:{helped}", f"match:{attempt}", f"party:{party}"):
        assert await move_to_archive(club.store.live, club.store.files, log)
    codes = {"week": party, "helped": helped, "attempt": attempt, "overlay": overlay}
    return codes | {"walkover": await _walkover(club, flo, gus, hal)}


async def _race_with_help(club, code, flo, gus):
    """Flo wins under a handicap. Gus takes a hint, plays into a dead end, and rewinds."""
    dealt = deal("example-7")
    for client in (flo, gus):
        await client.join(code)
    await flo.request("handicap", match=code, player=flo.player, goal=2)
    await flo.request("allow_hints", match=code, player=gus.player)
    winner, loser = await club.start(code, flo, gus)
    await gus.request("react", match=code, reaction="wow")
    await gus.request("hint", board=dealt.board.to_json())
    await play_line(loser, line := [str(move) for move in careless_line(dealt)])
    club.clock.skip(30)
    await play_line(winner, [str(move) for move in first_win(dealt, goal=2).moves])
    await gus.request("rewind", match=code, n=len(line) + 1)
    await finish([winner, loser])


async def _posted_deals(club, party, flo, gus):
    """One that has closed, one that was called off, and an open one, whose attempt is given."""

    async def post(seconds, **terms):
        terms |= {"closes_at": club.clock() + seconds * 1000, "goals": {gus.player: 13}}
        return (await flo.request("post_deal", party=party, goal=26, countdown=0, **terms))["deal"]

    async def attempt(client, posted):
        code = (await client.request("play_deal", party=party, deal=posted))["match"]
        await (seat := await client.join(code)).start()
        await seat.until(lambda: seat.dealt)
        await club.win(seat, seconds=20, home=13)
        return seat

    async def all_are_closed():
        return all(x["closed"] for x in (await flo.request("party", party=party))["deals"])

    closed = await post(120)
    # Gus reaches his goal. Flo is still playing at the deadline.
    for client in (gus, flo):
        await attempt(client, closed)
    club.clock.skip(120)
    await eventually(all_are_closed)
    await flo.request("cancel_deal", party=party, deal=await post(120))
    seat = await attempt(gus, await post(5 * DAY, rank_by="moves"))
    await finish([seat])
    return seat.code


async def _abuse(club, party, code, flo, gus, hal):
    """A report that is closed and one that is open, whose lines the host then deletes."""
    await hal.request("party", party=party, follow=True)
    await hal.request("chat", match=code, text="you are all slow")
    await gus.request("report", match=code, player=hal.player, reason="chat")
    await Moderator(club.store, club.clock).close_report(hal.player)
    await flo.request("report", match=code, player=hal.player, reason="unhöflich")
    await flo.request("delete_lines", match=code, player=hal.player)
    await gus.request("chat", match=code, text="good race")


async def _recognition(club, party, operator, hal):
    await hal.request("party", party=party, follow=False)
    async with Wires() as wires:
        phone = await wires(tunnel_of(club.servers[0]), "Stranger", token=TOKENS["new-phone"])
        await phone.ok("party", party=party, follow=True)
        await phone.ok("ask_recognition", party=party, player=hal.player, label="A new phone")
        (asked,) = (await operator.request("recognitions"))["waiting"]
        await operator.request("recognise", request=asked["request"])


async def _walkover(club, flo, gus, hal):
    """A tournament whose final is never raced, because the player with a bye withdraws."""
    cup = await flo.tournaments.create("Small cup", heat_size=2, countdown=0)
    await flo.request("edit_tournament", tournament=cup.code, goal=52)
    entries = {client: await client.tournaments.enter(cup.code) for client in (flo, gus, hal)}
    await gus.club.rename("Gustav")
    await cup.start()
    await eventually(lambda: sum(bool(x.latest.match) for x in entries.values()) == 2)
    seats = [await client.join(x.latest.match) for client, x in entries.items() if x.latest.match]
    (bye,) = (x for x in entries.values() if not x.latest.match)
    await seats[0].until(lambda: seats[0].racing)
    await club.lead(seats[0])
    await finish(seats)
    await bye.until(lambda: bye.latest.match)
    await bye.withdraw()
    await cup.finished()
    return cup.code


async def read_back(club, codes):
    """What the stored data says to Gus, to the overlay, to Hal's new phone and to the operator."""
    gus = await club.player("Gustav", token=TOKENS["gus"])
    phone = await club.player("Stranger", token=TOKENS["new-phone"])
    overlay = await club.player("Overlay")
    return {
        "party": await gus.request("party", party=codes["week"]),
        "helped": await gus.request("look", match=codes["helped"]),
        "record": await gus.record(codes["helped"]),
        "attempt": await gus.request("look", match=codes["attempt"]),
        "walkover": await gus.request("tournament", tournament=codes["walkover"]),
        "history": await gus.club.history(),
        "overlay": (await overlay.request("party", party=codes["overlay"], unseen=True))["table"],
        "recognised": [phone.player, phone.name, await phone.club.devices()],
        "reports": await all_reports(club.store, Losses()),
    }
