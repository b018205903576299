from dataclasses import replace

import msgpack
import pytest

from engine.game import DRAW
from engine.race import MatchPolicy, Origin, read_record, write_record
from engine.race.events import REVISION, Moved
from engine.refusal import Refusal
from race_server.matches.match_log import MATCH_LOG
from tests.support.story import T0, full_story

MIDNIGHT = 1_800_057_600_000


def test_every_event_comes_back_as_it_went_in():
    log = full_story().log
    assert [MATCH_LOG.decode(MATCH_LOG.encode(event)) for event in log] == log


@pytest.mark.parametrize(
    ("kind", "implied"),
    [
        ("race", MatchPolicy()),
        ("ghost", MatchPolicy(always_private=True)),
        ("quick", MatchPolicy(starts_with=2, unseats_absent=True)),
        ("daily", MatchPolicy(True, lobby_closes_at=MIDNIGHT, sealed_until=MIDNIGHT + 1_260_000)),
    ],
)
def test_a_policy_is_stored_only_where_the_origin_does_not_imply_it(kind, implied):
    settings = [5, 1200, None, 104, "free", 0, False]
    old = msgpack.packb([0, T0, "K7QM3X", "", "s", settings, [kind, None], True, None, None, 1])
    created = MATCH_LOG.decode(old)
    assert created.policy == implied
    assert msgpack.unpackb(MATCH_LOG.encode(created)) == msgpack.unpackb(old)
    for policy in (MatchPolicy(), MatchPolicy(starts_with=4)):
        assert MATCH_LOG.decode(MATCH_LOG.encode(replace(created, policy=policy))).policy == policy


def test_a_record_keeps_its_policy():
    created, *rest = full_story().log
    policy = MatchPolicy(sealed_until=MIDNIGHT)
    text, _ = write_record([replace(created, origin=Origin("quick"), policy=policy), *rest])
    assert read_record(text).info.policy == policy


def test_a_move_takes_under_twenty_bytes():
    assert len(MATCH_LOG.encode(Moved(T0, 999, (DRAW,), False))) < 20


@pytest.mark.parametrize(
    "entry",
    [
        b"",
        b"\xc1",
        *map(
            msgpack.packb, [7, [], ["x"], [-1, T0], [0], [12], [13, T0], [13, T0, 0, b"zz", False]]
        ),
    ],
)
def test_a_damaged_entry_is_refused(entry):
    with pytest.raises(Refusal, match="damaged"):
        MATCH_LOG.decode(entry)


def test_a_newer_entry_is_told_from_a_damaged_one():
    *created, _ = msgpack.unpackb(MATCH_LOG.encode(full_story().log[0]))
    for entry in ([*created, REVISION + 1], [99, T0]):
        with pytest.raises(Refusal, match="newer version"):
            MATCH_LOG.decode(msgpack.packb(entry))


def test_an_event_that_does_not_fit_its_match_is_damage():
    with pytest.raises(Refusal, match="damaged"):
        MATCH_LOG.folded([full_story().log[0], Moved(T0, 5, (DRAW,), False)])
