"""A round of pushes takes many turns of the loop, and nothing overtakes it."""

import asyncio

import msgpack

from race_server.protocol import MSGPACK
from race_server.transport.push_queue import PushQueue
from race_server.transport.writer import Writer
from tests.conformance import WIN
from tests.support.wire import eventually, race


class Listener:
    codec = MSGPACK

    def __init__(self):
        self.sends = []

    def send(self, frames):
        self.sends.append(frames)


def short_frames(*messages):
    return b"".join(b"\x82%c%b" % (len(data), data) for data in map(msgpack.packb, messages))


async def test_a_round_gives_each_socket_all_its_messages_in_one_piece():
    courier, crowd = PushQueue(Writer()), [Listener() for _ in range(50)]
    courier.start_round([(crowd[:20], [{"a": 1}, {"b": 2}]), (crowd[20:], [{"c": 3}])])
    await eventually(lambda: not courier.busy)
    both, one = [short_frames({"a": 1}, {"b": 2})], [short_frames({"c": 3})]
    assert [each.sends for each in crowd] == [both] * 20 + [one] * 30


async def test_a_push_does_not_overtake_a_round():
    courier, crowd = PushQueue(Writer()), [Listener() for _ in range(50)]
    courier.start_round([(crowd, [{"first": 1}])])
    courier.flush()
    assert crowd[0].sends and not crowd[-1].sends
    courier.push(crowd, {"second": 2})
    await asyncio.sleep(0)
    for each in crowd:
        assert each.sends == [short_frames({"first": 1}), short_frames({"second": 2})]


async def test_a_crowd_that_comes_and_goes_sees_every_move_once(node, wires):
    ada = await wires(node)
    code = await race(ada)
    crowd = [await wires(node, "Watcher") for _ in range(30)]
    for wire in crowd:
        await wire.ok("watch", match=code)
    for n, move in enumerate(WIN[:60]):
        await ada.play(code, [move], n=n)
        await crowd[0].ok("unwatch" if n % 2 else "watch", match=code)
    await ada.ok("end", match=code)
    for wire in crowd[1:]:
        await wire.push("finished")
        seen = [action["n"] for push in wire.pushes("moved") for action in push["actions"]]
        assert seen == list(range(1, 61))
