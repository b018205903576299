"""Webhooks from real servers to receivers on loopback."""

import asyncio
import base64
import logging

import pytest
from msgspec.structs import replace
from standardwebhooks import Webhook

from race_server.store import open_store
from race_server.webhooks import outbox, sender
from race_server.webhooks.events import WebhookEvent
from tests.conformance import SEED
from tests.support.server import ServerProcess, running
from tests.support.stores import without_replicas
from tests.support.wire import eventually, lobby, race

SECRET = "whsec_" + base64.b64encode(bytes(range(32))).decode()


@pytest.fixture(autouse=True)
def _quick_chores(monkeypatch):
    monkeypatch.setattr("race_server.runtime.runtime.CHORE_SECONDS", 0.05)


def verified(post):
    return Webhook(SECRET).verify(post.body, post.headers)


async def finish(wire, **settings):
    code = await race(wire, **settings)
    await wire.push("started", lambda push: push["match"] == code)
    await wire.ok("resign", match=code)
    return code


async def drained(server, but=0):
    async def is_empty():
        counts = [await server.node.store.count(f"{x}webhook-waiting") for x in ("", "discord-")]
        return max(counts) <= but

    await server.node.webhooks.collector.follower.catch_up(seconds=None)
    await eventually(is_empty)


async def test_two_nodes_tell_each_receiver_once_what_it_may_know(
    store_options, launch, wires, clock, receiver, discord
):
    async with running(store_options, clock=clock) as before:
        await finish(await wires(before, "Old"), public=True)
    clock.skip(1)
    hooks = {"webhook": receiver.url, "webhook_secret": SECRET, "discord_webhook": discord.url}
    site = "https://race.example/club/"
    one, two = [await launch(store_options, public_url=site, **hooks) for _ in range(2)]
    ada, bo = await wires(one, "@everyone *A*"), await wires(two, "Bo")

    private = await finish(bo)
    told = verified(await receiver.got(1))
    assert (told["type"], told["data"]["url"]) == ("match.finished", f"{site}m/{private}")

    code = await lobby(ada, bo, public=True, spectator_delay=300)
    assert verified(await receiver.got(2))["type"] == "match.opened"
    assert (await discord.got(1)).json["content"].endswith(f"{site}m/{code}")
    await ada.ok("start", match=code)
    for wire in (ada, bo):
        await wire.push("started", lambda push: push["match"] == code)
        await wire.ok("resign", match=code)
    standings = (await bo.push("finished", lambda push: push["match"] == code))["standings"]
    # A later race overtakes the one that spectators are still watching.
    later = await finish(bo)
    assert verified(await receiver.got(3))["data"]["match"] == later
    assert len(discord.posts) == 1
    # The skip ends the sender's claim, which would repeat a post that is still under way.
    await drained(one, but=1)
    clock.skip(300)
    assert verified(await receiver.got(4))["data"]["standings"] == standings
    assert "\\@\u200beveryone \\*A\\* · 1 home" in (await discord.got(2)).json["content"]

    for announce in (False, True):
        terms = {"heat_size": 2, "advance": 1, "countdown": 0, "public": True, "pause": 600}
        terms["spectator_delay"] = 0
        cup = (await ada.ok("create_tournament", title="Cup", announce=announce, **terms))[
            "tournament"
        ]
        cy = await wires(two, "Cy")
        for wire in (ada, bo, cy):
            await wire.ok("enter", tournament=cup)
        await ada.ok("start_tournament", tournament=cup)

        async def resign_heats(wire, cup=cup):
            raced = set()
            while (state := await wire.ok("tournament", tournament=cup))["phase"] != "finished":
                if (heat := state["match"]) and heat not in raced:
                    raced.add(heat)
                    if (await wire.ok("join", match=heat))["phase"] != "racing":
                        await wire.push("started", lambda push, heat=heat: push["match"] == heat)
                    await wire.ok("resign", match=heat)
                await asyncio.sleep(0.02)

        await asyncio.gather(*map(resign_heats, (ada, bo, cy)))
    await receiver.got(14)
    await discord.got(4)
    await drained(one)
    ours = [x for x in map(verified, receiver.posts) if x["data"].get("tournament") == cup]
    assert sorted(x["type"] for x in ours) == [
        *["match.finished"] * 2,
        "tournament.finished",
        *["tournament.round_finished"] * 2,
    ]
    assert [len(x["data"]["standings"]) for x in ours if x["type"] == "tournament.finished"] == [3]
    assert len({x.headers["webhook-id"] for x in receiver.posts}) == len(receiver.posts) == 14
    assert [x.json["content"].split("\n")[0] for x in discord.posts[2:]] == [
        "**Round 1 is over** in Cup",
        "**Final places:** Cup",
    ]
    assert not [x for x in receiver.posts if b'"seed"' in x.body or f'"{SEED}"'.encode() in x.body]


async def test_retries_back_off_and_end_and_the_queue_is_bounded(
    launch, wires, clock, receiver, caplog, monkeypatch
):
    caplog.set_level(logging.INFO)
    monkeypatch.setattr(outbox, "CAPACITY", 1)
    monkeypatch.setattr(sender, "RETRY_WAITS", (100, 1000))
    receiver.answers += [(307, {"location": "/elsewhere"}, ""), (500, {}, ""), (404, {}, "")]
    url = receiver.url.replace("//", "//user:pass@")
    server = await launch(webhook=url, webhook_secret=SECRET)
    ada = await wires(server)
    await finish(ada)
    await receiver.got(1)
    await finish(ada)
    await eventually(lambda: "a webhook's queue is full" in caplog.messages)

    for count, wait in enumerate(sender.RETRY_WAITS, 1):

        async def put_off(wait=wait):
            (row,) = await server.node.store.rows("webhook-waiting")
            return wait - 60 < (row.score - clock()) / 1000 <= wait + 1

        await eventually(put_off)
        assert len(receiver.posts) == count
        clock.skip(wait)
    await drained(server)
    assert len(receiver.posts) == 3 and "a webhook was given up" in caplog.messages
    assert len({(x.target, x.headers["webhook-id"], x.body) for x in receiver.posts}) == 1
    assert receiver.posts[0].headers["authorization"] == "Basic dXNlcjpwYXNz"
    assert "t0ken" not in str([vars(record) for record in caplog.records])

    clock.skip(4 * 86_400)

    async def forgotten():
        return not await server.node.store.count("webhook-marks")

    await eventually(forgotten)


async def test_an_address_that_is_gone_gets_nothing_more(tmp_path, wires, clock, receiver, caplog):
    def server_for(url):
        return running({"data": tmp_path}, clock=clock, webhook=url, webhook_secret=SECRET)

    receiver.answers.append((410, {}, ""))
    async with server_for(receiver.url) as server:
        await finish(await wires(server))
        await receiver.got(1)
        await drained(server)
    assert "a webhook's address is gone: change it" in caplog.messages
    clock.skip(86_400)
    async with server_for(receiver.url) as server:
        waiting = await finish(await wires(server))
        await server.node.webhooks.collector.follower.catch_up(seconds=None)
        await asyncio.sleep(0.3)
        assert len(receiver.posts) == 1
    async with server_for(f"{receiver.url}#again"):
        assert verified(await receiver.got(2))["data"]["match"] == waiting


async def test_discord_gets_nothing_while_its_limit_is_spent(launch, wires, clock, discord):
    discord.answers += [
        (429, {}, '{"retry_after": 100.5}'),
        (200, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset-After": 100.5}, ""),
    ]
    server = await launch(discord_webhook=discord.url + "?thread_id=7")
    ada = await wires(server)
    for _ in range(2):
        await lobby(ada, public=True)

    async def paused():
        rows = await server.node.store.rows("discord-webhook-marks")
        return any(0 < row.score - clock() < 101_000 for row in rows)

    for count in (1, 2):
        await eventually(paused)
        await asyncio.sleep(0.2)
        assert len(discord.posts) == count
        clock.skip(101)
    await discord.got(3)
    first, again, second = discord.posts
    assert first == again != second and first.target.endswith("?thread_id=7&wait=true")


async def test_a_silent_receiver_delays_no_race_and_a_kill_loses_nothing(tmp_path, wires, receiver):
    receiver.answers.append(None)
    flags = "--data", tmp_path, "--webhook", receiver.url, "--webhook-secret", SECRET
    with ServerProcess(*flags) as server:
        ada = await wires(server)
        first = await finish(ada)
        await receiver.got(1)
        second = await finish(ada)
        server.kill()
        await asyncio.to_thread(server.start)
        await receiver.got(3)
        assert [verified(x)["data"]["match"] for x in receiver.posts] == [first, first, second]
        assert receiver.posts[0].headers["webhook-id"] == receiver.posts[1].headers["webhook-id"]
        assert server.stop() == 0 and "Traceback" not in server.output


async def test_a_late_node_and_a_retry_leave_a_waiting_event_as_it_is(store_options, clock):
    store = await open_store(**store_options)
    early, late = (outbox.Outbox(store, clock, "webhook") for _ in range(2))
    event = WebhookEvent("id", "match.opened", clock(), clock(), "m/A", True, {"host_name": "Ada"})
    erased, count = replace(event, data={"host_name": "Erased"}), store.count

    async def overtaken(index):
        del store.count
        await early.add([erased])
        return await count(index)

    store.count = overtaken
    await late.add([event])
    assert await early.next_due() == (erased, 0)
    await late.retry_at(outbox.Delivery(event, 1), clock())
    assert await early.next_due() == (erased, 1)
    await store.close()


async def test_a_race_is_not_told_as_public_until_that_is_confirmed(launch, wires, receiver):
    server = await launch(webhook=receiver.url, webhook_secret=SECRET)
    node, ada = server.node, await wires(server)
    match = node.matches.held(await lobby(ada))
    with without_replicas(node, match) as asked_in_vain:
        await ada.ask("settings", match=match.code, public=True)
        for _ in range(3):
            await asked_in_vain(lambda: receiver.posts)
        assert match.state.info.settings.public and (await ada.ok("races"))["races"] == []
        assert not await node.store.count("webhook-waiting") and not receiver.posts
    assert verified(await receiver.got(1))["data"]["host_name"] == "Ada"


async def test_a_container_that_does_not_know_its_address_posts_no_link(
    launch, wires, receiver, discord, monkeypatch
):
    monkeypatch.setenv("RUNNING_IN_CONTAINER", "1")
    server = await launch(webhook=receiver.url, webhook_secret=SECRET, discord_webhook=discord.url)
    await lobby(await wires(server), public=True)
    assert (await receiver.got(1)).json["data"]["url"] is None
    assert (await discord.got(1)).json["content"].endswith("The goal is 104 cards.")
