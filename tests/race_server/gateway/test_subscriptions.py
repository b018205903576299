"""A reply that a connection has subscribed to is pushed as outdated once it would differ."""

import pytest

from engine.race.settings import DAY
from race_server.gateway import subscriptions
from tests.conformance import SEED, WIN
from tests.support.wire import eventually, lobby, race


@pytest.fixture(autouse=True)
def _quick_rounds(monkeypatch):
    monkeypatch.setattr(subscriptions, "ROUND_SECONDS", 0.01)


@pytest.fixture
def rounds(monkeypatch):
    """The sources of each round so far."""
    asked, versions_of = [], subscriptions.versions_of

    def noting(store, sources, now):
        asked.append(sources)
        return versions_of(store, sources, now)

    monkeypatch.setattr(subscriptions, "versions_of", noting)
    return asked


async def two_whole_rounds(rounds):
    target = len(rounds) + 3
    await eventually(lambda: len(rounds) >= target)


async def outdated(wire, number):
    await wire.push("outdated", lambda push: push["subscription"] == number)


async def test_changes_made_on_another_node_are_told(launch, store_options, wires, rounds):
    here, there = await launch(store_options), await launch(store_options)
    ada = await wires(here)
    phone = await wires(there, token=ada.token)
    requests = "races", "parties", "tournaments", "history"
    for number, request in enumerate(requests):
        await ada.ok(request, subscription=number)
    await two_whole_rounds(rounds)
    assert not ada.pushes("outdated")

    code = await race(phone, public=True)
    await outdated(ada, 0)
    await outdated(ada, 1)
    await phone.ok("create_tournament", title="Cup")
    await outdated(ada, 2)
    await phone.play(code, WIN[:1])
    await phone.ok("resign", match=code)
    await outdated(ada, 3)
    assert (await ada.ok("history"))["total"] == 1


async def test_someone_kept_out_hears_nothing_until_they_are_let_in(launch, wires, rounds):
    server = await launch()
    ada, bo = await wires(server), await wires(server, "Bo")
    created = await ada.ok("create", seed=SEED)
    await ada.ok("join", match=created["match"])
    await ada.ok("lock", match=created["match"])
    await bo.refused("forbidden", "party", party=created["party"], subscription=7)
    await ada.ok("chat", match=created["match"], text="just between us")
    await two_whole_rounds(rounds)
    await bo.ok("ping")
    assert not bo.pushes("outdated")

    await ada.ok("lock", match=created["match"], locked=False)
    await outdated(bo, 7)


async def test_the_daily_board_is_outdated_by_midnight(launch, wires, clock, rounds):
    ada = await wires(await launch())
    await ada.ok("daily", subscription=1)
    await two_whole_rounds(rounds)
    assert not ada.pushes("outdated")
    clock.skip(DAY // 2 + 60)
    await outdated(ada, 1)


@pytest.mark.parametrize("ending", ["unsubscribe", "hang up", "outdated"])
async def test_a_node_without_subscriptions_makes_no_rounds(launch, wires, ending):
    server = await launch()
    ada, bo = await wires(server), await wires(server, "Bo")
    code = await lobby(ada)
    kept = server.node.router._subscriptions
    assert not kept._is_running
    await bo.ok("look", match=code, subscription=1)
    assert kept._is_running
    if ending == "unsubscribe":
        await bo.ok("unsubscribe", subscription=1)
    elif ending == "hang up":
        await bo.close()
    else:
        await ada.ok("add_bot", match=code, level=1)
    await eventually(lambda: not kept._is_running)


async def test_subscriptions_are_bounded_and_only_for_reading(launch, wires):
    ada = await wires(await launch())
    for number in [*range(64), 0]:
        await ada.ok("tournaments", subscription=number)
    assert (await ada.ask("tournaments", subscription=64))["key"] == "too_many_subscriptions"
    await ada.refused("bad_request", "party", party="K7QM3X", follow=True, subscription=0)


async def test_all_who_share_the_work_on_a_series_hear_of_its_round(launch, wires, rounds):
    server = await launch()
    ada = await wires(server)
    created = await ada.ok("create", rounds=2, countdown=0)
    await ada.ok("join", match=created["match"])
    viewers = [await wires(server, name) for name in ("Bo", "Cy", "Di")]
    for viewer in viewers:
        await viewer.ok("series", series=created["party"], subscription=1)
    # They are answered again together. The start then changes only the match's log.
    await ada.ok("chat", match=created["match"], text="ready?")
    await two_whole_rounds(rounds)
    await ada.ok("start", match=created["match"])
    for viewer in viewers:
        await outdated(viewer, 1)
