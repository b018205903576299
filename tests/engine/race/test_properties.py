"""Whatever is asked of a match, and whenever."""

from collections import Counter
from contextlib import suppress
from random import Random
from typing import get_args

import pytest

from engine.game import DRAW, Move
from engine.race import MatchPolicy, fold, verify_record, write_record
from engine.race import commands as cmd
from engine.race import events as ev
from engine.race.waiting import IDLE_THINKERS
from engine.refusal import Refusal
from tests.support.story import LINE, T0, Story, paced, scripted

PLAYERS = ["ada", "bo", "cy", "di"]
TEXTS = ["Bo", "[/", " two  words ", "\x1b[2J", "é\u2028😀", "\ud800", ""]
FLAGS = [False, True]
WAITS = [0] * 20 + [1, 300, 2000, -5000] * 5 + [70_000]


def any_command(chance, story):
    """Mostly sensible, so that races get somewhere; sometimes from anyone about anything."""
    pick = chance.choice
    player, other = pick(PLAYERS), pick([*PLAYERS, "robo"])
    host = story.info.host if chance.random() < 0.8 else player
    seat = story.seat(player)
    n = (seat.run.n if seat else 0) + pick([1] * 9 + [0, 2])
    legal = seat.run.board.legal_moves() if seat else []
    homeward = [move for move in legal if move.target[0] == "f" != move.source[0]]
    move = pick(homeward or legal or [DRAW]) if chance.random() < 0.9 else Move("c1", "t1")
    script = paced(LINE[: chance.randrange(40)], pick([1, 700])) + pick([[], [(10**5, " s-w")]])
    weighted = [
        (120 if story.info.started else 2, cmd.Play(player, n, (move,), chance.random() < 0.2)),
        (12, cmd.Undo(player, n)),
        (1, cmd.Resign(player)),
        (14, cmd.Join(player, pick(TEXTS), pick(["person", "person", "bot"]))),
        (3, scripted(pick(["robo", "tin", "di"]), script, pick(get_args(ev.Kind)), by=host)),
        (2, cmd.Leave(player)),
        (10, cmd.Connect(player, pick("ab"))),
        (6, cmd.Disconnect(player, pick("ab"))),
        (10, cmd.Ready(player, chance.random() < 0.8)),
        (3, cmd.Start(host)),
        (2, cmd.ChangeSettings(host, any_settings(chance))),
        (2, cmd.Lock(host, chance.random() < 0.3)),
        (1, cmd.Kick(host, other)),
        (2, cmd.HandOver(host, other)),
        (0.3, cmd.End(pick([host, host, None]))),
        (3, cmd.Say(player, pick(TEXTS), pick(TEXTS), pick([None, *TEXTS]))),
        (2, cmd.NameHosts(tuple(dict.fromkeys((host, player))))),
        (2, cmd.RestoreHost()),
        (1, cmd.Await((player,))),
        (1, cmd.Excuse((player,))),
        (1, cmd.Unseal()),
        (1, cmd.Postpone(story.race.at + 30_000)),
        (3, cmd.StartHeat(story.race.at + pick([0, 1500]))),
        (0.5, cmd.CloseHeat()),
        (2, cmd.ChooseTeam(host, other, pick([1, 2, 3]))),
        (1, cmd.AssignTeams(host, (ev.Membership(player, 1), ev.Membership(other, 2)))),
        (4, cmd.SetGoals(host, (ev.Handicap(other, pick([None, 1, 2, 4, 9])),), pick(FLAGS))),
        (2, cmd.AllowHints(host, other, pick(FLAGS))),
        (3, cmd.TakeHint(player)),
        (3, cmd.Rewind(player, n, pick([0, 1, 3]))),
        (0.5, cmd.Adopt(None)),
        (0.5, cmd.Rename(player, "Renamed")),
        (1, cmd.RecordPar(pick([True, False, None]), pick([None, 180]))),
    ]
    weights, commands = zip(*weighted, strict=True)
    assert set(map(type, commands)) == set(get_args(cmd.Command))
    return chance.choices(commands, weights)[0]


def any_settings(chance):
    return {
        "countdown": chance.choice([0, 0.25, 5.0]),
        "time_limit": chance.choice([30, 1200]),
        "grace": chance.choice([None, 0, 2.5]),
        "goal": chance.choice([2, 3, 5, 104]),
        "undo": chance.choice(["free", "safe", "off"]),
        "teams": chance.choice([None, 2, 3]),
        "rank_by": chance.choice(["time", "time", "moves"]),
    }


def meddle(story, chance, commands):
    for _ in range(commands):
        story.wait(chance.choice(WAITS))
        with suppress(Refusal):
            story.when(any_command(chance, story))


def random_story(seed, revision=ev.REVISION):
    """A match that gets random commands, and is then left to itself for two days."""
    chance = Random(seed)
    story = Story(revision=revision, **any_settings(chance) | {"rank_by": "time"})
    if revision >= 3:
        story.when(cmd.ChangeSettings("ada", any_settings(chance)))
    meddle(story, chance, chance.choice([15, 150, 300]))
    guests = [x for x in PLAYERS if story.seat(x) and not story.info.is_host(x)]
    if guests and chance.random() < 0.5:
        with suppress(Refusal):
            story.when(cmd.Resign(guests[0]))
            story.wait(IDLE_THINKERS)
            story.when(cmd.End(guests[0]))
    story.wait(2 * 86_400_000)
    return story


def random_heat(seed):
    """The same for a tournament's heat, which is then unsealed."""
    chance = Random(seed)
    entrants, starts_by = tuple(PLAYERS[:3]), T0 + chance.choice([0, 30_000])
    policy = MatchPolicy(
        lobby_closes_at=T0 + 60_000, entrants=entrants, starts_by=starts_by, sealed=True
    )
    story = Story(policy=policy._replace(with_round=seed >= 10), **any_settings(chance))
    meddle(story, chance, 150)
    story.wait(2 * 86_400_000)
    story.when(cmd.Unseal())
    assert not story.info.policy.sealed
    assert {x.who.player for x in story.race.seats.values() if x.who.script is None} <= {*entrants}
    return story


def random_race_after_its_winner(seed):
    story = Story(*PLAYERS, goal=13, undo="off").start()
    story.play_until("ada", 13)
    meddle(story, Random(seed), 200)
    story.wait(2 * 86_400_000)
    return story


@pytest.fixture(scope="module")
def stories():
    old = [random_story(seed, old) for old in range(1, ev.REVISION) for seed in range(100, 115)]
    won = map(random_race_after_its_winner, range(5))
    return [*map(random_story, range(50)), *map(random_heat, range(30)), *old, *won]


def test_the_random_matches_reach_every_event_and_every_ending(stories):
    seen = Counter(type(event) for story in stories for event in story.log)
    assert set(seen) == set(ev.EVENT_TYPES.values()) - {ev.Imported, ev.Rematched}
    assert {story.info.finish.reason for story in stories} == set(get_args(ev.Reason))


def test_every_match_ends_once_and_time_never_runs_backward(stories):
    for story in stories:
        times = [event.at for event in story.log]
        assert times == sorted(times)
        assert sum(isinstance(event, ev.Finished) for event in story.log) == 1


def test_the_log_folds_to_the_live_state_from_any_point(stories):
    for seed, story in enumerate(stories):
        cut = Random(seed).randrange(len(story.log))
        assert fold(story.log[cut:], fold(story.log[:cut])) == story.race


def test_every_record_verifies_and_gives_the_same_match(stories):
    for story in stories:
        race, events = verify_record(write_record(story.log)[0])
        assert events == story.log[: len(events)]
        assert (race.seats, race.info.finish) == (story.race.seats, story.info.finish)


@pytest.mark.parametrize("seed", range(10))
def test_no_command_changes_a_finished_result(seed):
    story = random_story(seed)
    before, length = story.race, len(story.log)
    meddle(story, Random(seed), 600)
    assert (story.race.seats, story.info.finish) == (before.seats, before.info.finish)
    assert {type(event) for event in story.log[length:]} <= {ev.Said, ev.Solved, ev.Adopted}
