"""Handlers need no socket: anything that takes frames can be a client."""

import asyncio
from ipaddress import ip_address

from race_server.protocol import JSON, replies, requests
from race_server.protocol.catalogue import request_types
from race_server.transport.addresses import Visitor
from tests.conformance import SEED


class Inbox(list):
    codec = JSON
    __hash__ = object.__hash__

    def send(self, frame, is_reply=False):
        self.append(frame)


async def test_every_request_of_the_protocol_has_a_handler(node):
    assert {name: route.shape for name, route in node.gateway.routes.items()} == request_types()


async def test_a_race_is_played_through_the_handlers_alone(node):
    gateway, inbox = node.gateway, Inbox()
    quota = gateway.quota_of(Visitor(ip_address("127.0.0.1"), False, False))
    caller = gateway.new_caller(inbox, quota, None)

    async def ask(request):
        answer = asyncio.get_running_loop().create_future()
        gateway.routes[request.type_name()].start(caller, request, answer.set_result)
        return await answer

    await ask(requests.Hello(name="Ada"))
    code = (await ask(requests.Create(seed=SEED, countdown=0))).match
    await ask(requests.Join(match=code))
    assert await ask(requests.Start(match=code)) == replies.Ok()
    assert any(b'"started"' in frame for frame in inbox)
    assert (await ask(requests.Move(match=code, n=1, moves=["t1-c1"]))) == replies.Played(1, None)
    refusal = await ask(requests.Move(match=code, n=2, moves=["t2-c1"]))
    assert (refusal.code, refusal.fields["n"]) == ("illegal_move", 1)


async def test_a_slow_request_holds_up_others_but_not_a_ping(node, wires):
    ada, dealt = await wires(node), asyncio.get_running_loop().create_future()
    node.node.solver.fresh_seed = lambda: dealt
    sent = [await ada.send("create"), await ada.send("races")]
    await ada.ok("ping")
    await ada.ok("ping", at_once=True)
    dealt.set_result(SEED)
    assert [(await ada.any_reply())["id"] for _ in sent] == sent
