"""A friend gets their player back at a tunnel's new address, on the operator's word alone."""

import asyncio
import contextlib
import json
import os
import socket
import sys

import pytest
from websockets.asyncio.client import connect

from race_server.club.entries import Moderated
from race_server.club.ledger import Ledger
from race_server.parties.indexes import last_party
from race_server.process.announcing import announce
from race_server.process.config import Config
from race_server.recognition import rules
from race_server.transport.addresses import Proxies
from tests.conformance import WIN
from tests.support.server import running
from tests.support.sharing import share_command, tunnel_of
from tests.support.wire import JSON, eventually, lobby


class Group:
    """Ada runs the server and owns the party. Bo was in its lobby, and has gone."""

    def __init__(self, server, wires):
        self.server, self.wires = server, wires

    async def gather(self, *, racing=False):
        self.ada, self.bo = await self.wires(self.server, "Ada"), await self.visitor("Bo")
        self.match = await lobby(self.ada, self.bo)
        self.party = (await self.ada.ok("look", match=self.match))["party"]
        if racing:
            await self.ada.ok("start", match=self.match)
            await self.bo.play(self.match, WIN[:3])
        await self.leaves(self.bo)
        return self

    async def visitor(self, name="Stranger", address="198.51.100.1", server=None, **options):
        headers = {"X-Forwarded-For": address}
        tunnel = tunnel_of(server or self.server)
        return await self.wires(tunnel, name, additional_headers=headers, **options)

    async def members(self):
        return (await self.ada.ok("party", party=self.party))["members"]

    async def leaves(self, wire):
        async def is_gone():
            return not any(
                x["connected"] for x in await self.members() if x["player"] == wire.player
            )

        await wire.close()
        await eventually(is_gone)

    async def asks(self, wire, **claim):
        """Gives the request as the operator sees it."""
        await wire.ok("ask_recognition", party=self.party, **(claim or {"player": self.bo.player}))
        number = (await wire.ok("recognitions"))["own"]["number"]
        return next(each for each in await self.waiting() if each["number"] == number)

    async def waiting(self):
        return (await self.ada.ok("recognitions"))["waiting"]

    async def cannot_confirm(self, asked, key):
        (shown,) = (x for x in await self.waiting() if x["request"] == asked["request"])
        refusal = await self.ada.ask("recognise", request=asked["request"])
        assert shown["obstacle"]["key"] == refusal["key"] == key


@pytest.fixture
async def group(launch, wires):
    return await Group(await launch(share_command=share_command()), wires).gather()


async def test_a_friend_gets_their_seat_back_in_mid_race_on_another_node(
    launch, wires, store_options
):
    one, other = [await launch(store_options, share_command=share_command()) for _ in range(2)]
    group = await Group(one, wires).gather(racing=True)
    ada, bo, party = group.ada, group.bo, group.party
    assert await group.waiting() == []
    new = await group.visitor(server=other)
    await new.ok("party", party=party)
    await new.ok("join", match=group.match)
    absent = (await new.ok("absent_members", party=party))["members"]
    assert absent == [{"player": bo.player, "name": "Bo"}]

    for _ in range(2):
        await new.ok("ask_recognition", party=party, player=bo.player, label="Firefox")
    (asked,) = (await ada.push("recognitions_changed"))["waiting"]
    assert asked["number"] == (await new.ok("recognitions"))["own"]["number"]
    assert (asked["label"], asked["rivals"], asked["obstacle"]) == ("Firefox", 0, None)
    assert (asked["member"]["is_racing"], asked["member"]["is_host"]) == (True, False)
    for _ in range(2):
        await ada.ok("recognise", request=asked["request"])
    assert await new.push("identity") == {"type": "identity", "player": bo.player, "name": "Bo"}
    await new.ok("join", match=group.match)
    await new.play(group.match, WIN[3:5], n=3)
    assert await group.waiting() == []
    assert [each["name"] for each in await group.members()] == ["Ada", "Bo"]
    rows = (await ada.ok("look", match=group.match))["players"]
    assert [x["status"] for x in rows if x["player"] == new.player] == ["resigned"]
    await ada.refused("wrong_phase", "decline_recognition", requests=[asked["request"]])

    first, linked = (await new.ok("devices"))["devices"]
    assert (first["device"], linked["label"], linked["current"]) == (bo.player, "Firefox", True)
    await new.refused("forbidden", "absent_members", party=party)
    assert (await new.ok("unlink", device=new.player, player=bo.player))["name"] == "Stranger"
    await ada.ok("recognise", request=asked["request"])
    assert (await new.ok("hello", name="Stranger"))["player"] == new.player
    await new.ok("party", party=party, follow=True)
    assert "Stranger" in [each["name"] for each in await group.members()]


@pytest.mark.parametrize("in_mid_race", [True, False])
async def test_a_friend_who_joined_late_as_a_stranger_has_one_row_in_the_table(
    launch, wires, in_mid_race
):
    group = await Group(await launch(share_command=share_command()), wires).gather(racing=True)
    ada, new = group.ada, await group.visitor()
    await new.ok("party", party=group.party)
    await new.ok("join", match=group.match)
    asked = await group.asks(new)
    steps = [("recognise", {"request": asked["request"]}), ("end", {"match": group.match})]
    for kind, fields in steps if in_mid_race else reversed(steps):
        await ada.ok(kind, **fields)

    async def table():
        return (await ada.ok("party", party=group.party))["table"]

    assert sorted(row["name"] for row in await eventually(table)) == ["Ada", "Bo"]


async def test_it_is_offered_by_a_push_to_a_visitor_while_a_member_is_absent(group):
    async def is_offered(wire):
        return "ask_recognition" in (await wire.ok("party", party=group.party))["may"]

    new = await group.visitor()
    assert await is_offered(new) and not await is_offered(group.ada)
    back = await group.visitor("Bo", token=group.bo.token)
    assert not await is_offered(back)
    await back.ok("party", party=group.party, follow=True)
    assert "ask_recognition" not in (await new.ok("join", match=group.match))["may"]
    await group.leaves(back)
    await new.push("may", lambda push: "ask_recognition" in push["may"])


async def test_an_entrant_gets_their_entry_back_and_one_who_follows_is_not_absent(group):
    cup = {"tournament": (await group.ada.ok("create_tournament", title="Cup"))["tournament"]}
    group.party = cup["tournament"]
    group.bo, cy, new = [await group.visitor(name) for name in ("Bo", "Cy", "Stranger")]
    for wire in group.bo, cy, new:
        await wire.ok("enter", **cup)
    assert "ask_recognition" in (await new.ok("tournament", **cup))["may"]
    assert (await new.ok("absent_members", party=group.party))["members"] == []
    await group.leaves(group.bo)
    absent = (await new.ok("absent_members", party=group.party))["members"]
    assert [each["name"] for each in absent] == ["Bo"]
    await group.ada.ok("recognise", request=(await group.asks(new))["request"])
    assert (await new.push("identity"))["player"] == group.bo.player
    state = await new.ok("tournament", **cup)
    assert [each["name"] for each in state["entrants"]] == ["Bo", "Cy"]
    assert state["may"] == ["withdraw", "report"]


async def test_only_the_servers_own_computer_and_page_can_answer(launch, wires):
    server = await launch(share_command=share_command(), allowed_origins=["*"])
    group = await Group(server, wires).gather()
    asked = await group.asks(await group.visitor())
    own, tunnel = f"127.0.0.1:{server.port}", server.tunnel.end.port

    async def tries(host, origin=None, port=server.port, headers=()):
        """As the party's owner, which counts for nothing. Gives the place, and what is granted."""
        requests = (
            {"type": "hello", "name": "Ada", "token": group.ada.token},
            {"type": "recognitions"},
            {"type": "decline_recognition", "requests": []},
            {"type": "recognise", "request": "unknown"},
        )
        link = socket.create_connection(("127.0.0.1", port))
        options = {"origin": origin, "additional_headers": headers, "subprotocols": [JSON]}
        async with connect(f"ws://{host}/ws", sock=link, proxy=None, **options) as ws:
            replies = []
            for request in requests:
                await ws.send(json.dumps({**request, "id": 1}))
                while "id" not in (reply := json.loads(await ws.recv())):
                    pass
                replies.append(reply)
        welcome, listed, *answers = replies
        granted = [bool(listed.get("waiting")), *(x.get("code") != "forbidden" for x in answers)]
        return welcome["place"], set(granted)

    for host in own, f"localhost:{server.port}":
        assert await tries(host) == await tries(host, f"http://{host}") == ("operator", {True})
    assert await tries(own, f"http://{own}", port=tunnel) == ("tunnel", {False})
    assert await tries(f"127.0.0.1:{tunnel}", port=tunnel) == ("tunnel", {False})
    assert await tries(own, headers={"X-Forwarded-For": "127.0.0.1"}) == ("tunnel", {False})
    assert await tries(own, headers={"Via": "1.1 proxy"}) == (None, {False})
    for origin in "https://one.example", "http://127.0.0.1:1", "null", f"https://{own}":
        assert await tries(own, origin) == (None, {False})
    for host in f"rebound.example:{server.port}", f"a.localhost:{server.port}", "127.0.0.1:1":
        assert await tries(host, f"http://{host}") == (None, {False})
    assert not Proxies((), tunnel).visitor("192.168.1.9", server.port, [("Host", own)]).local
    assert [each["request"] for each in await group.waiting()] == [asked["request"]]
    await group.ada.refused("forbidden", "absent_members", party=group.party)


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="needs root on Linux")
async def test_another_account_of_the_operators_computer_cannot_answer(group, monkeypatch):
    async def connected_as(uid, interface=b""):
        link = socket.socket()
        link.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, interface)
        os.fchown(link.fileno(), uid, -1)
        link.connect(("127.0.0.1", group.server.port))
        return await group.wires(group.server, token=group.ada.token, sock=link)

    monkeypatch.setenv("SUDO_UID", "1000")
    asked = await group.asks(await group.visitor())
    for other in await connected_as(1001), await connected_as(1001, b"lo"):
        await other.refused("forbidden", "recognitions")
        await other.refused("forbidden", "recognise", request=asked["request"])
    await (await connected_as(1000)).ok("recognise", request=asked["request"])


@pytest.mark.parametrize("command", [None, share_command().removesuffix(" {port}")])
async def test_it_is_refused_without_a_tunnel_on_a_port_of_its_own(launch, wires, command):
    server = await launch(share_command=command)
    for headers in {}, {"X-Forwarded-For": "198.51.100.1"}:
        wire = await wires(server, additional_headers=headers)
        assert (await wire.ok("hello", name="Ada"))["place"] is None
        party = (await wire.ok("create"))["party"]
        for request in "recognitions", "withdraw_recognition":
            await wire.refused("forbidden", request)
        for request in "absent_members", "ask_recognition":
            await wire.refused("forbidden", request, party=party)
        await wire.refused("forbidden", "recognise", request="any")


async def test_of_two_who_claim_one_member_only_one_is_confirmed(group):
    askers = [await group.visitor(), await group.visitor()]
    requests = [(await group.asks(wire))["request"] for wire in askers]
    assert [each["rivals"] for each in await group.waiting()] == [1, 1]
    tabs = group.ada, await group.wires(group.server, token=group.ada.token)
    pressed = (tab.ask("recognise", request=x) for tab, x in zip(tabs, requests, strict=True))
    won = [reply["type"] == "ok" for reply in await asyncio.gather(*pressed)]
    assert sorted(won) == [False, True]
    loser = won.index(False)
    await group.ada.refused("wrong_phase", "recognise", request=requests[loser])
    assert (await askers[loser].ok("recognitions"))["own"]["state"] == "declined"
    assert len((await askers[1 - loser].ok("devices"))["devices"]) == 2


async def test_a_member_who_is_there_or_removed_cannot_be_claimed(group):
    ada, party, new = group.ada, group.party, await group.visitor()
    await new.refused("wrong_phase", "ask_recognition", party=party, player=ada.player)
    asked = await group.asks(new)
    back = await group.visitor("Bo", token=group.bo.token)
    await back.ok("party", party=party, follow=True)
    await ada.push("recognitions_changed", lambda x: any(y["obstacle"] for y in x["waiting"]))
    await group.cannot_confirm(asked, "member_is_here")
    phone = await group.visitor()
    await phone.ok("link", code=(await back.ok("link_code"))["code"])
    await group.leaves(back)
    await group.cannot_confirm(asked, "member_has_device")
    await ada.ok("kick", match=party, player=group.bo.player)
    await group.cannot_confirm(asked, "member_is_out")
    assert (await new.ok("absent_members", party=party))["members"] == []


async def test_bans_and_erasures_hold(group, clock):
    async def order(action, wire):
        await Ledger(group.server.node.store).append([Moderated(clock(), action, wire.player)])
        await group.server.node.identities.refresh()

    banned, kicked, new = [await group.visitor() for _ in range(3)]
    await kicked.ok("party", party=group.party, follow=True)
    asked = [await group.asks(wire) for wire in (banned, kicked, new)]
    await order("ban", banned)
    await group.ada.ok("kick", match=group.party, player=kicked.player)
    for wire, request in zip((banned, kicked), asked, strict=False):
        await group.cannot_confirm(request, "asker_is_out")
        await wire.refused("forbidden", "absent_members", party=group.party)
        await wire.refused("forbidden", "ask_recognition", party=group.party, name="Bo")
    await order("ban", group.bo)
    await group.cannot_confirm(asked[2], "member_is_out")
    assert (await new.ok("absent_members", party=group.party))["members"] == []
    await order("erase", group.bo)

    async def is_scrubbed():
        return not await group.server.node.store.count("petitions")

    await eventually(is_scrubbed)


async def test_the_owner_can_be_claimed_but_not_the_operator(group):
    ada, new = group.ada, await group.visitor()
    await ada.ok("hand_over", match=group.party, player=group.bo.player)
    await ada.ok("leave", match=group.match)
    await group.cannot_confirm(await group.asks(new, player=ada.player), "member_is_operator")
    asked = await group.asks(new)
    assert asked["member"]["is_host"] and len(await group.waiting()) == 1
    await ada.ok("recognise", request=asked["request"])
    await new.ok("title", party=group.party, title="Mine again")
    await new.refused("forbidden", "recognise", request=asked["request"])


async def test_a_lock_hides_the_names_but_lets_a_member_back(group):
    ada, party, new = group.ada, group.party, await group.visitor()
    await ada.ok("lock", match=party)
    assert (await new.ok("absent_members", party=party))["members"] is None
    for player in group.bo.player, ada.player, "nobody":
        await new.refused("forbidden", "ask_recognition", party=party, player=player)
    for name in "Ada", "Zed":
        await group.cannot_confirm(await group.asks(new, name=name), "no_such_member")
    asked = await group.asks(new, name="bob")
    assert (asked["name"], asked["member"]["name"]) == ("bob", "Bo")
    told = json.dumps(new.frames)
    assert group.bo.player not in told and '"Bo"' not in told
    await ada.ok("recognise", request=asked["request"])
    await new.ok("party", party=party)
    await new.ok("join", match=group.match)


async def test_a_request_is_declined_withdrawn_or_left_unanswered(group, clock):
    ada, new = group.ada, await group.visitor()

    async def hears(state):
        await new.push("recognitions_changed", lambda x: (x["own"] or {}).get("state") == state)

    declined = await group.asks(new)
    await ada.ok("decline_recognition", requests=[declined["request"]])
    await hears("declined")
    withdrawn = await group.asks(new)
    await new.ok("withdraw_recognition")
    await hears(None)
    expired = await group.asks(new)
    await asyncio.gather(ada.close(), new.close())
    clock.skip(601)
    ada = group.ada = await group.wires(group.server, token=ada.token)
    new = await group.visitor(token=new.token)
    assert (await new.ok("recognitions"))["own"]["state"] == "expired"
    assert await group.waiting() == []
    for each in declined, withdrawn, expired:
        await ada.refused("wrong_phase", "recognise", request=each["request"])
    await ada.ok("recognise", request=(await group.asks(new))["request"])


async def test_a_flood_is_bounded_and_keeps_no_other_address_out(group, monkeypatch):
    monkeypatch.setattr(rules, "_MOST_FROM_A_NETWORK", 3)
    monkeypatch.setattr(rules, "_MOST_WAITING", 4)
    claim = {"party": group.party, "player": group.bo.player}
    flood = [await group.visitor() for _ in range(6)]
    replies = await asyncio.gather(*(wire.ask("ask_recognition", **claim) for wire in flood))
    assert sorted(reply.get("code", "") for reply in replies) == [""] * 3 + ["limit"] * 3
    await group.asks(await group.visitor(address="198.51.100.2"))
    last = await group.visitor(address="198.51.100.3")
    assert (await last.ask("ask_recognition", **claim))["key"] == "recognitions_full"
    await group.ada.ok(
        "decline_recognition", requests=[x["request"] for x in await group.waiting()]
    )
    await flood[0].ok("withdraw_recognition")
    await flood[0].refused("limit", "ask_recognition", **claim)
    await group.asks(last)


async def test_a_restart_prints_the_groups_link_and_keeps_only_requests_to_its_address(
    tmp_path, wires, capsys
):
    @contextlib.asynccontextmanager
    async def started(url):
        async with running({"data": tmp_path}, share_command=share_command(url)) as server:
            config = Config(share_command=share_command(url))
            await announce(config, server.node.store, server.url, None, server.tunnel)
            yield server
            await wires.aclose()

    async with started("https://one.example") as server:
        assert "last party" not in capsys.readouterr().out
        group = await Group(server, wires).gather()
        asked = await group.asks(await group.visitor())
        await group.ada.ok("create")
        await group.ada.ok("create_tournament", title="Cup")
        assert (await last_party(server.node.store)).code == group.party
    for url, kept in ("https://two.example", 0), ("https://one.example", 1):
        async with started(url) as server:
            assert (
                f"The last party is now at {url}/party/{group.party}\n" in capsys.readouterr().out
            )
            group.ada = await wires(server, token=group.ada.token)
            assert len(await group.waiting()) == kept
            reply = await group.ada.ask("recognise", request=asked["request"])
            assert reply["type"] == ("ok" if kept else "error")


async def test_each_change_of_devices_is_pushed_to_the_players_other_connections(node, wires):
    ada, bo = await wires(node, "Ada"), await wires(node, "Bo")
    phone = await wires(node, "Phone")

    async def is_heard(change):
        before = len(ada.pushes("devices_changed"))
        await change
        await ada.ok("ping")
        await eventually(lambda: len(ada.pushes("devices_changed")) > before)

    await is_heard(phone.ok("link", code=(await ada.ok("link_code"))["code"]))
    await is_heard(phone.ok("recovery_key"))
    assert not bo.pushes("devices_changed")
    await is_heard(phone.ok("link", code=(await bo.ok("link_code"))["code"]))
    await is_heard(phone.ok("unlink", device=phone.player, player=bo.player))
    await is_heard(phone.ok("unlink", device=phone.player, player=ada.player))
