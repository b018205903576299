import pytest

from clients.sdk import Refused
from tests.support.wire import eventually


def seen(match):
    return [(each.name, each.reaction) for each in match.reactions]


async def test_reactions_cross_nodes_keep_to_the_delay_and_give_a_racer_only_a_cheer(club):
    ada, bo, cy = await club.players("Ada", "Bo", "Cy")
    racer, done = await club.start(await ada.create(countdown=0, spectator_delay=30), ada, bo)
    await done.resign()
    watching = await cy.watch(racer.code)
    club.clock.skip(1)
    await racer.react("oops")
    await watching.react("laugh")
    await watching.react("wow")
    await done.react("heart")
    await racer.until(lambda: len(racer.reactions) == 3)
    await done.until(lambda: len(done.reactions) == 4)
    await watching.until(lambda: len(watching.reactions) == 2)
    assert seen(racer) == [("Ada", "oops"), ("Cy", "cheer"), ("Bo", "heart")]
    assert seen(done) == [("Ada", "oops"), ("Cy", "laugh"), ("Cy", "wow"), ("Bo", "heart")]
    assert seen(watching) == [("Cy", "laugh"), ("Cy", "wow")]

    await racer.mute(bo.player)
    await eventually(lambda: "react" in watching.may and "react" not in done.may)
    club.clock.skip(31)
    await watching.until(lambda: len(watching.reactions) > 2)
    await watching.react("cheer")
    await watching.until(lambda: len(watching.reactions) > 3)
    assert seen(watching)[2:] == [("Ada", "oops"), ("Cy", "cheer")]
    with pytest.raises(Refused, match="muted"):
        await done.react("cheer")


async def test_an_unknown_reaction_and_a_flood_are_refused(node, wires, clock):
    clock.stop()
    ada = await wires(node)
    code = (await ada.ok("create"))["match"]
    await ada.ok("join", match=code)
    await ada.refused("bad_request", "react", match=code, reaction="t3-t7")
    for _ in range(5):
        await ada.ok("react", match=code, reaction="cheer")
    refusal = await ada.refused("rate_limited", "react", match=code, reaction="cheer")
    assert 0 < refusal["retry_after"] <= 10_000
