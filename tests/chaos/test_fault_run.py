"""The fault run in short: each kind of fault once. And the checker must notice what is wrong."""

import asyncio
import copy
import json
import re
from concurrent.futures import ThreadPoolExecutor, wait

import msgpack
import pytest

from race_server.protocol.seasons import PastSeason, SeasonRow
from tests.chaos import party_checker, tournament_checker
from tests.chaos.backups import BROKEN_BACKUPS
from tests.chaos.broken_server import WRITE_PATHS
from tests.chaos.checker import EVENTS, Log, check
from tests.chaos.deployment import Deployment
from tests.chaos.run import fault_run
from tests.chaos.setups import FAILOVERS, NETWORK_FAULTS, SETUPS
from tests.chaos.webhook_checker import check_webhooks, implied_events

# The first test waits for every run.
pytestmark = pytest.mark.timeout(900)

# Each kind of fault once, on the set-up where it has the most to break. A failover has a way of
# its own on each.
SHARES = {
    "sqlite": (
        *("kill_node", "pause_node", "cut_clients", "drop_replies_to_clients", "step_clock"),
        "restore_elsewhere",
    ),
    "redis": ("kill_redis", "kill_everything", "rolling_restart", "fill_redis", "pause_redis"),
    "managed": (*FAILOVERS, *NETWORK_FAULTS),
    "sentinel": FAILOVERS,
    "cluster": (*FAILOVERS, "reshard", "restore_elsewhere"),
}
EVENINGS = {
    "sqlite": "series",
    "redis": "tournament",
    "managed": "rematches",
    "sentinel": "series",
    "cluster": "tournament",
}
# The wait for the last webhook can take seconds, so only the runs that kill nodes have them.
WITH_WEBHOOKS = ("sqlite", "redis")
FINDINGS = {
    "loses": ["is lost"],
    "doubles": ["are stored|the rules refuse"],
    "parties": ["bans were acknowledged", "chat lines", "is not that match's"],
}


@pytest.fixture(scope="module")
def outcome_of(tmp_path_factory):
    """Runs mostly wait, so three go at once. Each has its own loop, since some calls block."""

    def start(store, broken=None, **options):
        webhooks = store in WITH_WEBHOOKS and not broken
        deployment = Deployment(tmp_path_factory.mktemp(store), store, broken, webhooks)
        return pool.submit(lambda: asyncio.run(fault_run(deployment, seed=1, **options)))

    with ThreadPoolExecutor(3) as pool:
        runs = {}
        for store, kinds in SHARES.items():
            play = {"moves": 150, "brief": True, "evenings": [EVENINGS[store]]}
            runs[store] = start(store, faults=len(kinds), only=kinds, **play)
        play = {"moves": 100, "brief": True, "evenings": ["deals"]}
        runs["deals"] = start("sqlite", faults=2, only=["kill_node", "restore_elsewhere"], **play)
        play = {"moves": 1, "brief": True, "evenings": ["rewinds"]}
        runs["rewinds"] = start("sqlite", faults=1, only=["kill_node"], **play)
        runs |= {broken: start("sqlite", broken, faults=0, moves=60) for broken in FINDINGS}
        # Not brief, so that the first round is still on when the backup begins.
        play = {"only": ["restore_elsewhere"], "evenings": ["tournament"]}
        runs[BROKEN_BACKUPS] = start("sqlite", BROKEN_BACKUPS, faults=1, moves=0, **play)

        def outcome_of(name):
            # No run may go on into the next test. There the seeded keys of requests start over,
            # and a server would take a new request for one that it has already had.
            wait(runs.values())
            return runs[name].result()

        yield outcome_of


@pytest.mark.parametrize("store", SETUPS)
def test_no_kind_of_fault_loses_or_doubles_an_action(outcome_of, store):
    outcome = outcome_of(store)
    assert outcome.problems == []
    assert outcome.faults.done == dict.fromkeys(SHARES[store], 1)
    assert outcome.ledger.moves >= 150 and len(outcome.ledger.matches) > 1
    tried = {kind for kinds in SHARES.values() for kind in kinds}
    assert {kind.__name__ for kind in outcome.faults.kinds} <= tried


def test_the_faults_meet_actions_under_way(outcome_of):
    assert sum(outcome_of(store).ledger.resent for store in SETUPS)
    assert any(outcome_of(store).faults.resumes for store in SETUPS)


@pytest.mark.parametrize("broken", WRITE_PATHS)
def test_a_broken_write_path_is_caught(outcome_of, broken):
    problems = "\n".join(outcome_of(broken).problems)
    assert all(re.search(finding, problems) for finding in FINDINGS[broken]), problems


def test_a_backup_that_lists_the_logs_once_is_caught(outcome_of):
    assert re.search("a backup: .* which has no log", "".join(outcome_of(BROKEN_BACKUPS).problems))


@pytest.fixture
def sound(outcome_of):
    return outcome_of("sqlite")


def last(kind, entries, events=EVENTS):
    kinds = [events[msgpack.unpackb(entry)[0]] for entry in entries]
    return max(position for position, each in enumerate(kinds) if each == kind)


@pytest.mark.parametrize(
    ("tamper", "finding"),
    [
        (lambda told, log: log.append(log[last("finished", log)]), "finished 2 times"),
        (lambda told, log: log.clear(), "is lost"),
        (lambda told, log: log.append(msgpack.packb([3, 2**42, True])), "time that is not true"),
        (lambda told, log: told.actions.reverse(), "out of order"),
        (lambda told, log: told.actions.append(told.actions[0]._replace(moves=())), "its place"),
        (lambda told, log: told.actions.clear(), "are stored"),
        (lambda told, log: told.chat.append("never stored"), "chat lines"),
        (lambda told, log: told.boards[0][2].update(stock=40), "shows a board"),
        (lambda told, log: told.standings[0].pop(), "standings"),
        (lambda told, log: setattr(told, "record", told.record[:-9]), "does not verify"),
    ],
)
def test_each_check_can_fail(sound, tamper, finding):
    ledger, logs = copy.deepcopy((sound.ledger, sound.logs))
    code = next(iter(ledger.matches))
    tamper(ledger.matches[code], logs[f"match:{code}"])
    assert any(finding in problem for problem in check(ledger, logs))


def repeat(kind, events=party_checker.EVENTS):
    return lambda told, log: log.append(log[last(kind, log, events)])


def ban_a_racer(told, log):
    told.banned[told.states[0].owner] = told.matches[0]


@pytest.mark.parametrize(
    ("tamper", "finding"),
    [
        (repeat("founded"), "founded 2 times"),
        (repeat("match_opened"), "open and close once"),
        (repeat("match_closed"), "open and close once"),
        (repeat("said"), "chat lines"),
        (ban_a_racer, "has a seat"),
        (lambda told, log: setattr(told, "rounds", 1), "series of 1 rounds"),
        (lambda told, log: setattr(told, "locked", not told.locked), "the lock"),
        (lambda told, log: told.states[0].matches.append("K7QM3X"), "list of matches"),
        (lambda told, log: told.states[0].table.pop(), "a table that"),
    ],
)
def test_each_check_of_a_party_can_fail(sound, tamper, finding):
    ledger, logs = copy.deepcopy((sound.ledger, sound.logs))
    code = next(iter(ledger.parties))
    tamper(ledger.parties[code], logs[f"party:{code}"])
    assert any(finding in problem for problem in check(ledger, logs))


def test_posted_deals_count_once_through_faults(outcome_of):
    outcome = outcome_of("deals")
    assert outcome.problems == []
    assert all(len(told.deals) == 2 for told in outcome.ledger.parties.values())


def test_going_back_counts_once_through_a_fault(outcome_of):
    outcome = outcome_of("rewinds")
    assert outcome.problems == []
    logs = [Log(outcome.logs[f"match:{code}"]) for code in outcome.ledger.matches]
    assert {log.counts["rewound"] for log in logs} == {2}


def invent_points(told, log):
    told.states[0].season.append(SeasonRow(1, "nobody", "Nobody", "person", 1, 0, 0))


def invent_a_champion(told, log):
    told.states[0].past_seasons.append(PastSeason(1, 0, 0, [], 1))


def swap_attempts(told, log):
    attempts = next(iter(told.deals.values()))
    attempts.update(zip(list(attempts), reversed(list(attempts.values())), strict=True))


@pytest.mark.parametrize(
    ("tamper", "finding"),
    [
        (repeat("deal_posted"), "posted and counted once"),
        (repeat("deal_closed"), "posted and counted once"),
        (swap_attempts, "each attempt must count once"),
        (lambda told, log: next(iter(told.deals.values())).popitem(), "not those of its attempts"),
        (lambda told, log: told.states[0].deals[0].rows.pop(), "a deal's ranking"),
        (invent_points, "season totals"),
        (invent_a_champion, "champions"),
    ],
)
def test_each_check_of_a_posted_deal_can_fail(outcome_of, tamper, finding):
    ledger, logs = copy.deepcopy((outcome_of("deals").ledger, outcome_of("deals").logs))
    code = next(iter(ledger.parties))
    tamper(ledger.parties[code], logs[f"party:{code}"])
    assert any(finding in problem for problem in check(ledger, logs))


def drop_a_winner(told, log):
    position = last("heat_ended", log, tournament_checker.EVENTS)
    # A tied heat has one more field.
    kind, at, match, order, *rest = msgpack.unpackb(log[position])
    log[position] = msgpack.packb([kind, at, match, order[1:], *rest])


@pytest.mark.parametrize(
    ("tamper", "finding"),
    [
        (repeat("entered", tournament_checker.EVENTS), "entries"),
        (repeat("round_drawn", tournament_checker.EVENTS), "were drawn"),
        (repeat("heats_opened", tournament_checker.EVENTS), "open once"),
        (repeat("heat_ended", tournament_checker.EVENTS), "end once"),
        (repeat("finished", tournament_checker.EVENTS), "finished 2 times"),
        (repeat("heats_started", tournament_checker.EVENTS), "started once"),
        (drop_a_winner, "is not that match's"),
        (drop_a_winner, "a bracket that"),
    ],
)
def test_each_check_of_a_tournament_can_fail(outcome_of, tamper, finding):
    ledger, logs = copy.deepcopy((outcome_of("redis").ledger, outcome_of("redis").logs))
    code = next(iter(ledger.tournaments))
    tamper(ledger.tournaments[code], logs[f"tournament:{code}"])
    assert any(finding in problem for problem in check(ledger, logs))


@pytest.mark.parametrize(
    ("store", "kind", "falsehood"),
    [
        ("sqlite", "match.opened", {"match": "K7QM3X"}),
        ("sqlite", "match.finished", {"standings": []}),
        ("redis", "tournament.round_finished", {"heats": []}),
        ("redis", "tournament.finished", {"standings": []}),
    ],
)
def test_each_check_of_a_webhook_can_fail(outcome_of, store, kind, falsehood):
    outcome = outcome_of(store)
    implied, posts = implied_events(outcome.logs), outcome.receiver.posts
    post = next(each for each in posts if each.json["type"] == kind)
    others = [each for each in posts if each.body != post.body]

    def found(*more, accepted=posts):
        return "\n".join(check_webhooks(implied, [*posts, *more], accepted))

    def saying(**data):
        body = {**post.json, "data": post.json["data"] | data}
        return post._replace(body=json.dumps(body).encode())

    assert found(post) == ""
    assert "never arrived" in found(accepted=others)
    assert "2 ids" in found(post._replace(headers={"webhook-id": "msg_new"}))
    assert "shares its id" in found(post._replace(headers=others[0].headers))
    assert "2 bodies" in found(saying(url="elsewhere"))
    assert re.search("no log holds it|and its log", found(saying(**falsehood)))


@pytest.mark.parametrize("times", [0, 2])
def test_a_result_must_count_once(sound, times):
    logs = {**sound.logs, "ledger": sound.logs["ledger"] * times}
    assert all(f"counts {times} times" in each for each in check(sound.ledger, logs) or [""])
