"""Past each limit comes a named refusal, and nobody else notices."""

import asyncio
import socket
from ipaddress import ip_network

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from race_server.support.limits import Limits
from race_server.transport.connections import PING_PERIOD
from tests.conformance import SEED, WIN
from tests.support.proxy import Proxy
from tests.support.server import running
from tests.support.wire import eventually, lobby, race, row

LOOPBACK = [ip_network("127.0.0.0/8")]


def at(address):
    return {"additional_headers": {"X-Forwarded-For": address}}


async def test_limits_on_what_a_request_holds(launch, wires):
    server = await launch(limits=Limits(frame_depth=3, name_length=5, chat_length=5))
    ada = await wires(server)
    code = await race(ada)
    await ada.ok("ping", x=[[1]])
    assert "3 deep" in (await ada.refused("bad_request", "ping", x=[[[1]]]))["message"]
    assert "5 characters" in (await ada.refused("limit", "hello", name="Adaline"))["message"]
    await ada.refused("limit", "chat", match=code, text="x" * 100_000)
    await ada.refused("limit", "move", match=code, n=1, moves=["t1-c1"] * 129)
    await ada.refused("limit", "create", bots=[1] * 17)
    await ada.send("ping", padding="x" * Limits().frame_bytes)
    code, reason = await ada.closing()
    assert code == 1009 and str(Limits().frame_bytes) in reason


async def test_limits_on_a_match(launch, wires):
    server = await launch(limits=Limits(players=1, spectators=1, seat_actions=2, chat_lines=1))
    ada, bo, cy = [await wires(server, name) for name in ("Ada", "Bo", "Cy")]
    code = await race(ada)
    await bo.refused("limit", "join", match=code)
    await bo.ok("watch", match=code)
    await cy.refused("limit", "watch", match=code)
    await bo.ok("watch", match=code, offset=1)
    await bo.ok("unwatch", match=code)
    await cy.ok("watch", match=code)
    await ada.play(code, WIN[:2])
    await ada.refused("limit", "undo", match=code, n=3)
    await ada.ok("chat", match=code, text="one")
    await ada.refused("limit", "chat", match=code, text="two")


async def test_a_connection_is_in_only_so_many_running_matches(launch, wires):
    server = await launch(limits=Limits(connection_matches=2))
    ada = await wires(server)
    first, _ = await lobby(ada), await lobby(ada)
    third = (await ada.ok("create", seed=SEED))["match"]
    await ada.refused("limit", "join", match=third)
    await ada.ok("end", match=first)
    await ada.ok("join", match=third)
    for kind, create in ("party", "create"), ("tournament", "create_tournament"):
        owners = [await wires(server) for _ in range(3)]
        codes = [(await owner.ok(create, seed=SEED, title="Cup"))[kind] for owner in owners]
        replies = [await ada.ask(kind, **{kind: code}, follow=True) for code in codes]
        assert [reply.get("code") for reply in replies] == [None, None, "limit"]


async def test_nodes_share_their_spectators_and_count_changes_for_themselves(launch, wires):
    one, two = [await launch(limits=Limits(spectators=1, player_changes=3)) for _ in range(2)]
    ada, bo, cy = await wires(one), await wires(one, "Bo"), await wires(two, "Cy")
    code = await race(ada)
    await bo.ok("watch", match=code)
    await eventually(lambda: two.node.presence.spectators(code))
    await cy.refused("limit", "watch", match=code)

    replies = [await ada.ask("lock", match=code) for _ in range(20)]
    assert "player_changes" in replies[-1]["message"]
    await (await wires(two, token=ada.token)).ok("lock", match=code)
    await ada.play(code, WIN[:5])
    for kind in ("chat", "leave") * 3:
        await ada.ok(kind, match=code, text="These are no changes")


async def test_a_flood_is_refused_until_the_time_it_names(launch, wires, clock):
    clock.stop()
    server = await launch(rate_limit=1)
    ada, bo = await wires(server), await wires(server, "Bo")
    replies = [await ada.reply(n) for n in [await ada.send("ping") for _ in range(50)]]
    refusals = [reply for reply in replies if reply["type"] == "error"]
    assert replies[0]["type"] == "ok" and len(refusals) > 25
    assert {reply["code"] for reply in refusals} == {"rate_limited"}
    await bo.ok("ping")
    clock.skip(refusals[-1]["retry_after"] / 1000)
    await ada.ok("ping")


async def test_a_long_frame_takes_the_time_of_many_messages(launch, wires):
    server = await launch(rate_limit=2)
    ada, bo = await wires(server), await wires(server, "Bo")
    await ada.ok("ping", padding="x" * 200_000)
    held_up = await ada.send("ping")
    for _ in range(2):
        await bo.ok("ping")
    assert held_up not in [frame["id"] for frame in ada.frames]


async def test_limits_on_connections(launch, wires):
    limits = Limits(connections=5, address_connections=2)
    server = await launch(limits=limits, trusted_proxies=LOOPBACK)
    first = await wires(server, **at("2001:db8::1"))
    await wires(server, **at("198.51.100.7, 2001:db8::2"))
    with pytest.raises(InvalidStatus) as refused:
        await wires(server, **at("2001:db8::3"))
    assert b"address_connections" in refused.value.response.body
    assert refused.value.response.status_code == 429
    for _ in range(3):
        await wires(server)
    with pytest.raises(InvalidStatus) as refused:
        await wires(server)
    assert b"limit connections" in refused.value.response.body
    assert refused.value.response.status_code == 503
    await first.close()
    await eventually(lambda: server.connections == 4)
    await wires(server, **at("2001:db8::3"))


async def test_a_classroom_behind_one_address_fits_the_default_limits(launch, wires):
    server = await launch(trusted_proxies=LOOPBACK, rate_limit=200)
    pupils = [await wires(server, f"Pupil {n}", **at("198.51.100.7")) for n in range(60)]
    for pupil in pupils:
        await pupil.refused("not_found", "join", match="ZZZZZZ")
        await pupil.ok("create", seed=SEED)
    code = await race(*pupils)
    assert (await pupils[0].ok("look", match=code))["total"] == 60


async def test_new_matches_and_wrong_codes_are_limited_by_address(launch, wires, clock):
    limits = Limits(address_matches=1, address_wrong_codes=1)
    server = await launch(limits=limits, trusted_proxies=LOOPBACK)
    ada, guesser = [await wires(server, **at("198.51.100.7")) for _ in range(2)]
    code = await race(ada, key="once")
    await ada.ok("create", key="once")
    refusal = await guesser.refused("rate_limited", "create", seed=SEED)
    assert "address_matches" in refusal["message"]
    for kind in ("quick", "create_tournament", "rename", "link_code", "recovery_key"):
        await guesser.refused("rate_limited", kind, title="Cup", name="Bo")
    waiting = await (await wires(server)).ok("quick")
    assert (await guesser.ok("quick"))["match"] == waiting["match"]
    await guesser.refused("not_found", "look", match="ZZZZZZ")
    refusal = await guesser.refused("rate_limited", "look", match=code)
    assert "address_wrong_codes" in refusal["message"]
    await (await wires(server, token=ada.token, **at("198.51.100.7"))).ok("join", match=code)
    await (await wires(server, **at("198.51.100.8"))).ok("look", match=code)
    clock.skip(refusal["retry_after"] / 1000)
    await guesser.ok("look", match=code)


async def test_those_who_never_say_hello_are_dropped(node, wires, clock):
    ada, mute = await wires(node), await wires(node, None)
    reader, writer = await asyncio.open_connection("127.0.0.1", node.port)
    writer.write(b"GET / HT")
    await ada.ok("ping")
    clock.skip(Limits().hello_seconds + 1)
    assert await mute.closing() == (1008, "no hello in time (limit hello_seconds)")
    assert await asyncio.wait_for(reader.read(), 60) == b""
    writer.close()
    await ada.ok("ping")


async def test_a_crowd_that_never_says_hello_gives_way_to_players(launch, wires):
    server = await launch(limits=Limits(unnamed_connections=2))
    ada = await wires(server)
    oldest, _, newest = [await wires(server, None) for _ in range(3)]
    assert await oldest.closing() == (1008, "no hello in time (limit unnamed_connections)")
    await race(ada, await wires(server, "Bo"))
    await newest.ok("hello", name="Cy")


async def test_a_peer_that_has_vanished_is_dropped_and_a_quiet_one_is_not(
    heartbeat, node, wires, clock
):
    async with Proxy(node.port) as proxy:
        ada, quiet, bo = await wires(node), await wires(node, "Cy"), await wires(proxy, "Bo")
        code = await lobby(ada, bo)
        proxy.go_silent()

        async def bo_is_gone():
            clock.skip(PING_PERIOD / 1000 / 20)
            return not row(await ada.ok("look", match=code), bo)["connected"]

        await eventually(bo_is_gone)
        assert node.connections == 2 and await quiet.ok("ping")


async def stalled_spectator(server, code):
    """A socket that watches and then stops reading, with little room in its own buffers."""
    tcp = socket.socket()
    tcp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    tcp.connect(("127.0.0.1", server.port))
    spectator = await connect(f"ws://127.0.0.1:{server.port}/ws", sock=tcp, ping_interval=None)
    await spectator.send('{"type": "hello", "id": 1, "name": "Slow"}')
    await spectator.send(f'{{"type": "watch", "id": 2, "match": "{code}"}}')
    await spectator.recv(), await spectator.recv()
    spectator.transport.pause_reading()
    return spectator


async def test_a_spectator_who_stops_reading_is_dropped_and_slows_nobody(launch, wires, caplog):
    server = await launch(limits=Limits(buffered_bytes=1_000_000, chat_length=200_000))
    ada = await wires(server)
    code = await race(ada)
    spectator = await stalled_spectator(server, code)
    for n, move in enumerate(WIN[:-1], 1):
        await ada.ok("move", match=code, n=n, moves=[move])
        if server.connections == 2:
            await ada.ok("chat", match=code, text="😀" * 50_000)
    assert server.connections == 1 and "a slow reader was dropped" in caplog.text
    spectator.transport.abort()


async def test_shutdown_ends_with_a_stalled_reader_and_tells_the_rest_to_reconnect(tmp_path, wires):
    async with running({"data": tmp_path}) as server:
        ada = await wires(server)
        code = await race(ada)
        spectator = await stalled_spectator(server, code)
    assert (await ada.closing())[0] == 1012
    await eventually(lambda: not server.connections)
    spectator.transport.abort()


@pytest.mark.parametrize("text", ["players", "players=0", "players=x", "gamers=5"])
def test_a_limit_that_makes_no_sense_is_refused(text):
    with pytest.raises(ValueError, match=r"players|gamers"):
        Limits.parse([text])


def test_limits_are_read_from_flags_and_lists():
    parsed = Limits.parse(["players=5", "Chat-Length=9", "spectators=2"])
    assert parsed == Limits(players=5, chat_length=9, spectators=2)
