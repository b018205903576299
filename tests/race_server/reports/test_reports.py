"""From a player's report to the operator's terminal."""

import asyncio
import json

import pytest

from clients.sdk import Client, Refused
from race_server.admin.moderation import scrub
from race_server.reports import evidence, report_log
from race_server.support.limits import Limits
from tests.race_server.webhooks.test_delivery import SECRET, verified
from tests.support.command import complaint, skippy
from tests.support.tournaments import sign_up
from tests.support.webhook_receiver import Receiver
from tests.support.wire import eventually, lobby, race

SPAM = "[red]=buy@spam.example"


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    async def at_once():
        pass

    monkeypatch.setattr(scrub, "let_nodes_settle", at_once)
    monkeypatch.setattr("race_server.runtime.runtime.CHORE_SECONDS", 0.05)


class Operator:
    def __init__(self, options):
        self._flags = [f"--{k.replace('prefix', 'redis-prefix')}={v}" for k, v in options.items()]

    async def run(self, *arguments):
        return await asyncio.to_thread(skippy, *arguments, *self._flags)

    async def admin(self, *arguments):
        result = await self.run("admin", *arguments)
        assert result.status == 0, result
        return result.out

    async def reports(self, *more):
        return json.loads(await self.admin("reports", "--json", *more))


@pytest.fixture
def operator(tmp_path):
    """For the store of the fixture `node`."""
    return Operator({"data": tmp_path / "node"})


def texts(report):
    return [line["text"] for line in report["lines"]]


async def say(wire, code, *lines):
    for text in lines:
        await wire.ok("chat", match=code, text=text)


async def test_the_operator_hears_once_and_the_evidence_lasts(
    store_options, launch, wires, tmp_path
):
    async with Receiver() as hook, Receiver() as discord:
        hooks = {"webhook": hook.url, "webhook_secret": SECRET, "discord_webhook": discord.url}
        one, two = [await launch(store_options, **hooks) for _ in range(2)]
        zed, bo, cy = await wires(one, SPAM), await wires(one, "Bo"), await wires(two, "Cy")
        code, operator = await lobby(bo, zed, cy), Operator(store_options)
        assert "report" in (await cy.ok("look", match=code))["may"]
        await say(zed, code, 'you "fool"', "idiot")
        await say(bo, code, "stop")
        told = {"match": code, "player": zed.player, "reason": "rude\x1b[2J\nvery"}
        await asyncio.gather(*(wire.ok("report", **told) for wire in (bo, cy, bo, cy)))
        await say(zed, code, "again")
        await bo.ok("report", **told)
        await bo.ok("mute", match=code, player=zed.player)
        await bo.ok("delete_lines", match=code, player=zed.player)
        await zed.ok("rename", name="Angel")
        await operator.admin("rename", zed.player, "Tamed")

        (report,) = await operator.reports()
        assert (report["player"], report["name"], report["match"]) == (zed.player, SPAM, code)
        assert texts(report) == ['you "fool"', "idiot", "again"]
        assert (report["reporters"], len(report["filings"])) == (2, 3)
        printed = await operator.admin("reports")
        assert SPAM in printed and r'said "you \"fool\""' in printed and "\x1b" not in printed
        await hook.got(2)
        posts = [verified(post) for post in hook.posts]
        assert [post["type"] for post in posts] == ["player.reported"] * 2 and not discord.posts
        assert {post["data"]["reporter"] for post in posts} == {bo.player, cy.player}
        assert posts[0]["data"]["name"] == SPAM and posts[0]["data"]["url"].endswith(code)
        counts = [x.node.metrics.render().split(b"\nskippy_reports_total ")[1] for x in (one, two)]
        assert [count[:3] for count in counts] == [b"1.0", b"1.0"]
        assert not [frame for frame in zed.frames if "rude" in json.dumps(frame)]

    assert (await operator.run("backup", tmp_path / "backup")).status == 0
    restored = Operator({"data": tmp_path / "restored"})
    assert (await restored.run("restore", tmp_path / "backup")).status == 0
    assert await restored.reports() == [report]

    assert "closed" in await operator.admin("close", zed.player)
    assert "No report" in await operator.admin("close", zed.player)
    assert await operator.reports() == []
    await cy.ok("report", **told)
    assert [x["closed_at"] is None for x in await operator.reports("--all")] == [False, True]


async def test_evidence_is_only_what_the_reporter_could_see(node, wires, operator, monkeypatch):
    monkeypatch.setattr(evidence, "_RECENT_EVENTS", 12)
    zed, bo, cy, di, guest = [await wires(node, name) for name in ("Zed", "Bo", "Cy", "Di", "Eve")]
    code = await lobby(zed, bo, cy)
    party = (await zed.ok("look", match=code))["party"]
    await di.ok("party", party=party, follow=True)

    async def seen_by(wire, player=zed.player, match=code):
        await wire.ok("report", match=match, player=player)
        (report,) = await operator.reports()
        await operator.admin("close", player)
        return texts(report)

    await say(zed, code, "in private")
    await zed.ok("kick", match=code, player=bo.player)
    await say(zed, code, "after the kick")
    assert await seen_by(bo) == await seen_by(bo, match=party) == ["in private"]
    await zed.ok("settings", match=code, public=True)
    await say(zed, code, "in public")
    assert await seen_by(guest) == ["in public"]
    assert await seen_by(di, match=party) == ["in private", "after the kick", "in public"]
    # A guest can't find out this way who is in the party.
    await guest.refused("not_found", "report", match=code, player=di.player)

    await say(cy, code, "deleted before the report")
    await zed.ok("delete_lines", match=code, player=cy.player)
    assert await seen_by(zed, cy.player) == ["deleted before the report"]
    await zed.ok("settings", match=code, public=False)
    await (await wires(node, "Flo")).refused("forbidden", "report", match=code, player=zed.player)


async def test_a_profile_or_an_entrant_is_reported_without_a_match(node, wires, operator):
    zed, bo, cy = [await wires(node, name) for name in (SPAM, "Bo", "Cy")]
    await bo.refused("not_found", "report", player=zed.player)
    code = await race(zed, bots=[1])
    await say(zed, code, "to a bot")
    await zed.ok("resign", match=code)
    await zed.push("finished")
    async with Client(node.url, name="Di") as client:
        await client.club.report(zed.player, "name")
    await bo.ok("report", match=await sign_up(bo, cy), player=cy.player)
    found = [(x["name"], x["match"], x["lines"]) for x in await operator.reports()]
    assert found == [(SPAM, None, []), ("Cy", None, [])]

    bot = next(x for x in (await zed.ok("look", match=code))["players"] if x["kind"] == "bot")
    for player in (bot["player"], zed.player, "../server"):
        await zed.refused("bad_request", "report", match=code, player=player)
    await zed.refused("not_found", "report", match=code, player=bo.player)
    await zed.refused("limit", "report", match=code, player=bo.player, reason="x" * 501)


async def test_reports_are_limited(launch, wires, clock, monkeypatch):
    monkeypatch.setattr(report_log, "MOST_FILINGS", 3)
    server = await launch(limits=Limits(player_reports=2, address_reports=3))
    zed = await wires(server, "Zed")
    told = {"match": await lobby(zed, public=True), "player": zed.player}
    async with Client(server.url, name="Bo") as client:
        seat = await client.join(told["match"])
        for reason in ("name", "chat"):
            await seat.report(zed.player, reason)
        with pytest.raises(Refused, match="too many reports"):
            await seat.report(zed.player)
        clock.skip(1800)
        await seat.report(zed.player, "name")

    proxied = {"additional_headers": {"X-Forwarded-For": "203.0.113.9"}}
    crowd = [await wires(server, "Eve", **proxied) for _ in range(4)]
    codes = [(await wire.ask("report", **told)).get("code") for wire in crowd]
    assert codes == [None, "limit", "limit", "rate_limited"]


@pytest.mark.parametrize("who", ["reported", "reporter"])
async def test_erasing_either_player_reaches_the_report(launch, wires, clock, tmp_path, who):
    async with Receiver() as hook:
        hook.answers.append((429, {"retry-after": "3000"}, ""))
        server = await launch(webhook=hook.url, webhook_secret=SECRET)
        zed, bo = await wires(server, "Zebedee"), await wires(server, "Boadicea")
        code, operator = await lobby(zed, bo), Operator({"data": tmp_path / "launched"})
        await say(zed, code, "an insult")
        await bo.ok("report", match=code, player=zed.player, reason="Zebedee hates Boadicea")
        await hook.got(1)
        await operator.admin("erase", (zed if who == "reported" else bo).player, "--yes")

    (report,) = await operator.reports()
    (waiting,) = await server.node.store.rows("webhook-waiting")
    for kept in (json.dumps(report).encode(), waiting.value):
        found = {text for text in ("Zebedee", "an insult", "Boadicea") if text.encode() in kept}
        assert found == ({"Boadicea"} if who == "reported" else {"Zebedee", "an insult"})
    assert report["player"] == zed.player
    if who == "reported":
        await server.node.identities.refresh()
        await bo.refused("not_found", "report", match=code, player=zed.player)


async def test_erasing_oneself_hides_neither_the_complaint_nor_the_devices(node, wires, operator):
    zed, bo = await wires(node, "Zebedee"), await wires(node, "Bo")
    code = await lobby(zed, bo)
    await say(zed, code, "an insult")
    await bo.ok("report", match=code, player=zed.player, reason="chat")
    await zed.ok("erase", player=zed.player)

    async def scrubbed():
        (report,) = await operator.reports()
        return "an insult" not in json.dumps(report) and report

    report = await eventually(scrubbed)
    assert (report["erased"]["by"], report["match"], len(report["lines"])) == ("player", code, 1)
    assert [(x["reporter"], x["reason"]) for x in report["filings"]] == [(bo.player, "chat")]
    assert "erased themselves" in await operator.admin("reports")
    await operator.admin("ban", zed.player)
    await node.node.identities.refresh()
    await zed.refused("forbidden", "create")


async def test_one_look_at_a_player_and_one_command_for_a_cheat(node, wires, operator):
    zed, twin, bo = [await wires(node, name) for name in ("Ada", "\u0410da", "Bo")]
    phone = await wires(node, "Phone")
    await phone.ok("link", code=(await zed.ok("link_code"))["code"], label="my phone")
    raced = [await race(zed, bo), await race(bo, zed), await race(twin, bo)]
    for code, rival in zip(raced, (zed, zed, twin), strict=True):
        for wire in (rival, bo):
            await wire.ok("resign", match=code)
    await zed.ok("rename", name=SPAM)
    running, theirs = await race(bo, zed), await lobby(zed, bo, public=True)
    other = await lobby(twin, zed, public=True)
    await bo.ok("report", match=theirs, player=zed.player, reason="cheating")

    rows = json.loads(await operator.admin("players", "ada", "--json"))
    found = {x["player"]: (x["results"], x["reported"], x["names"][-1]) for x in rows}
    assert found == {zed.player: (2, True, SPAM), twin.player: (1, False, "\u0410da")}
    assert f"{zed.player} Ada " in " ".join((await operator.admin("players", "ada")).split())
    printed = await operator.admin("player", zed.player.upper())
    for fact in ("Ada", SPAM, "my phone", *raced[:2], running, theirs, "cheating", bo.player):
        assert fact in printed
    assert raced[2] not in printed
    assert "no result" in complaint(await operator.run("admin", "player", "a" * 20))
    assert "not a player's id" in complaint(await operator.run("admin", "player", "Ada"))

    result = await operator.run("admin", "ban", zed.player, "--void")
    assert result.status == 1 and running in result.err
    assert all(code in result.out for code in raced[:2])
    await node.node.identities.refresh()
    assert [x["match"] for x in (await bo.ok("races"))["races"]] == [other]
    await zed.refused("forbidden", "report", match=other, player=twin.player)
    await bo.ok("resign", match=running)
    await bo.push("finished", lambda push: push["match"] == running)
    assert f"Voided: {running}." in await operator.admin("ban", zed.player, "--void")
    assert (await bo.ok("history"))["total"] == 1
    details = json.loads(await operator.admin("player", zed.player, "--json"))
    assert details["banned"] and [row["void"] for row in details["results"]] == [True] * 3
