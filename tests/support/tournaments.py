"""Shortcuts for playing tournaments over bare sockets."""

from tests.support.wire import eventually


async def sign_up(owner, *entrants, **terms):
    terms = {"title": "Cup", "heat_size": 2, "advance": 1, "countdown": 0, "pause": 600, **terms}
    code = (await owner.ok("create_tournament", **terms))["tournament"]
    for wire in entrants:
        await wire.ok("enter", tournament=code)
    return code


async def seen(wire, code, condition=lambda _: True):
    async def state():
        reply = await wire.ok("tournament", tournament=code)
        return condition(reply) and reply

    return await eventually(state)


async def begin(heats):
    """`heats` has the players of each match. A round starts only once all its players are in."""
    for match, players in heats.items():
        for wire in players:
            await wire.ok("join", match=match)
    for match, players in heats.items():
        await players[0].push("started", lambda push, match=match: push["match"] == match)


async def give_up(match, *players):
    """All resign, so the better seed goes through. Gives the `finished` push."""
    for wire in players:
        await wire.ok("resign", match=match)
    return await players[0].push("finished", lambda push: push["match"] == match)


async def tie(heats):
    await begin(heats)
    return [await give_up(match, *players) for match, players in heats.items()][-1]
