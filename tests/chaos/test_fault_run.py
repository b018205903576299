"""The fault run in short: each kind of fault once. And the checker must notice what is wrong."""

import asyncio
import copy
import re

import msgpack
import pytest

from tests.chaos.checker import EVENTS, check
from tests.chaos.deployment import Deployment
from tests.chaos.run import fault_run


async def test_no_kind_of_fault_loses_or_doubles_a_move(tmp_path):
    outcome = await fault_run(Deployment(tmp_path, "redis"), seed=1, faults=9, moves=500, tables=1)
    assert outcome.problems == []
    assert len(outcome.faults.done) == len(outcome.faults.kinds)
    assert outcome.ledger.moves >= 500 and outcome.ledger.resent and outcome.faults.resumes


@pytest.mark.parametrize(
    ("broken", "finding"), [("loses", "is lost"), ("doubles", "are stored|the rules refuse")]
)
async def test_a_broken_write_path_is_caught(tmp_path, broken, finding):
    deployment = Deployment(tmp_path, "sqlite", broken)
    outcome = await fault_run(deployment, seed=1, faults=0, moves=200, tables=1)
    assert re.search(finding, "\n".join(outcome.problems)), outcome.problems


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    deployment = Deployment(tmp_path_factory.mktemp("sound"), "sqlite")
    outcome = asyncio.run(fault_run(deployment, seed=1, faults=0, moves=100, tables=1))
    assert outcome.problems == []
    return outcome


def last(kind, entries):
    kinds = [EVENTS[msgpack.unpackb(entry)[0]] for entry in entries]
    return max(position for position, each in enumerate(kinds) if each == kind)


@pytest.mark.parametrize(
    ("tamper", "finding"),
    [
        (lambda told, log: log.append(log[last("finished", log)]), "finished 2 times"),
        (lambda told, log: log.clear(), "is lost"),
        (lambda told, log: told.actions.reverse(), "out of order"),
        (lambda told, log: told.actions.append(told.actions[0]._replace(moves=())), "its place"),
        (lambda told, log: told.actions.clear(), "are stored"),
        (lambda told, log: told.chat.append("never stored"), "chat lines"),
        (lambda told, log: told.boards[0][2].update(stock=40), "shows a board"),
        (lambda told, log: told.standings[0].reverse(), "standings"),
        (lambda told, log: setattr(told, "record", told.record[:-9]), "does not verify"),
    ],
)
def test_each_check_can_fail(sound, tamper, finding):
    ledger, logs = copy.deepcopy((sound.ledger, sound.logs))
    code = next(iter(ledger.matches))
    tamper(ledger.matches[code], logs[f"match:{code}"])
    assert any(finding in problem for problem in check(ledger, logs))


@pytest.mark.parametrize("times", [0, 2])
def test_a_result_must_count_once(sound, times):
    logs = {**sound.logs, "ledger": sound.logs["ledger"] * times}
    assert all(f"counts {times} times" in each for each in check(sound.ledger, logs) or [""])
