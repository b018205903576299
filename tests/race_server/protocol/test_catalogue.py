import msgspec
import pytest

from engine.refusal import Refusal
from race_server.protocol import JSON, MSGPACK, Reply, replies
from race_server.protocol.catalogue import push_types, request_types


def test_every_request_names_its_reply():
    assert all(issubclass(each.reply_type(), Reply) for each in request_types().values())


def test_the_pushes_form_one_tagged_union():
    cases = list(push_types().values())
    union = cases.pop()
    for case in cases:
        union |= case
    push = msgspec.convert({"type": "rematch", "match": "K7QM3X", "next": "X3MQ7K"}, union)
    assert (type(push), push.next) == (push_types()["rematch"], "X3MQ7K")


@pytest.mark.parametrize("codec", [JSON, MSGPACK], ids=["json", "msgpack"])
def test_a_struct_is_sent_with_its_nulls_and_without_what_is_unset(codec):
    error = replies.Error.of(Refusal("limit", "full", "it takes {most}", most=8))
    error.board = None
    assert codec.decode(codec.encode(error)) == {
        "type": "error",
        "id": None,
        "code": "limit",
        "message": "it takes 8",
        "key": "full",
        "values": {"most": 8},
        "board": None,
    }
