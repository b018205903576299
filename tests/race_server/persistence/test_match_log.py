import msgpack
import pytest

from engine.game import DRAW
from engine.race import Refusal
from engine.race.events import Moved
from race_server.persistence.match_log import decode, encode, folded
from tests.support.story import T0, full_story


def test_every_event_comes_back_as_it_went_in():
    log = full_story().log
    assert [decode(encode(event)) for event in log] == log


def test_a_move_takes_under_twenty_bytes():
    assert len(encode(Moved(T0, 999, (DRAW,), False))) < 20


@pytest.mark.parametrize(
    "entry",
    [b"", b"\xc1", *map(msgpack.packb, [7, [], ["x"], [13, T0], [13, T0, 0, b"zz", False]])],
)
def test_a_damaged_entry_is_refused(entry):
    with pytest.raises(Refusal, match="damaged"):
        decode(entry)


def test_a_newer_entry_is_told_from_a_damaged_one():
    *created, version = msgpack.unpackb(encode(full_story().log[0]))
    for entry in ([*created, version + 1], [99, T0]):
        with pytest.raises(Refusal, match="newer version"):
            decode(msgpack.packb(entry))


def test_an_event_that_does_not_fit_its_match_is_damage():
    with pytest.raises(Refusal, match="damaged"):
        folded([full_story().log[0], Moved(T0, 5, (DRAW,), False)])
