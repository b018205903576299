"""In a large race, those who see a move's row hear of it first, and the rest soon after."""

from race_server.matches.pushes import progress
from tests.conformance import WIN
from tests.support.wire import race, row


async def test_a_move_reaches_its_neighbours_at_once_and_every_place_follows(
    launch, wires, monkeypatch
):
    now = 0
    monkeypatch.setattr(progress, "monotonic", lambda: now)
    server = await launch()
    field = [await wires(server, f"Racer {number}") for number in range(24)]
    code = await race(*field)
    for leader in field[:5]:
        await leader.play(code, WIN[:40])
    for racer in field:
        await racer.push("progress", lambda push: row(push, field[4])["moves"] == 40)
    far, last = field[14], field[-1]

    await last.play(code, WIN[:20])
    for racer in last, field[5]:
        await racer.push("progress", lambda push: place_of(last, push) == 6)
    await far.ok("ping")
    assert all(place_of(far, push) != 16 for push in far.pushes("progress"))

    now = 1
    await far.push("progress", lambda push: place_of(far, push) == 16)


def place_of(racer, push):
    return next((x["place"] for x in push["players"] if x["player"] == racer.player), None)
