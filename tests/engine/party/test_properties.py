"""Whatever is asked of a party, by anyone and in any order."""

from random import Random
from typing import NamedTuple, get_args

import pytest

from engine.party import Party, catch_up, decide, fold
from engine.party import commands as cmd
from engine.party import events as ev
from engine.party.state import SESSIONS_KEPT
from engine.party.table import add_up
from engine.race import RaceLimits, Settings
from engine.race.scoring.attempts import Figures
from engine.refusal import Refusal
from tests.support.party_story import PartyStory

PLAYERS = ["ada", "bo", "cy", "di", "ed", "flo", "gus"]
TEXTS = ["Bo", "Cy", " two  words ", "\x1b[2J", "é\u2028😀", ""]
NAMES = TEXTS[:-1]
WAITS = [0, 0, 1, 2000, -5000, 70_000, 9 * 3_600_000]
LIMITS = RaceLimits(chat_lines=6, chat_rate=2)
# Fewer than there are players, so that the party fills up and has to forget people.
MOST_PEOPLE = 6


class Step(NamedTuple):
    """A command that was not refused."""

    before: Party
    command: cmd.Command
    events: list[ev.Event]
    after: Party


def any_command(chance, party):
    pick = chance.choice
    player, other, often = pick(PLAYERS), pick(PLAYERS), chance.random() < 0.6
    host, standing_in = pick([*party.hosts, party.owner or player, player]), chance.random() < 0.3
    order = chance.sample(PLAYERS, pick([0, 2, 4]))
    scores = tuple(ev.Score(x, x, "person", n, 5 - n, n == 1) for n, x in enumerate(order, 1))
    after, series = party.opened - pick([0, 0, 1]), pick([party.series] * 3 + ["SECOND"])
    series = series if party.founded.rounds else None
    deal, home = pick([x.code for x in party.deals[-2:]] or ["NONE"]), pick([1, 20, 30])
    figures = pick([None, *[Figures("resigned", home, 104, 50, None, 9000, 0)] * 3])
    closes_at = party.at + pick([1, 50]) * 3_600_000
    weighted = [
        (1, cmd.React(player, "MATCH0", "cheer", str(chance.randrange(30)), often)),
        (2, cmd.PostDeal(host, str(chance.random()), "seed", Settings(), (), closes_at)),
        (0.3, cmd.CancelDeal(host, deal)),
        (6, cmd.OpenAttempt(player, deal, player, pick([0, 0, 1]))),
        (10, cmd.EndAttempt(player, deal, player, figures)),
        (1, cmd.RevealDeal(pick([x.code for x in party.deals] or [deal]))),
        (12, cmd.Arrive(player, pick(NAMES), often, pick([None, "a", "b"]), standing_in)),
        (10, cmd.Depart(player, pick("ab"))),
        (1, cmd.Rename(player, pick(NAMES))),
        (1, cmd.Expel(player)),
        (1, cmd.AdmitOverlay(player, pick([None, party.overlay_code, "STALE"]))),
        (1, cmd.SetOverlayCode(host, "OVERLAY", renew=False)),
        (2, cmd.DeleteLines(host, other, standing_in)),
        (1, cmd.BeginSeason(host)),
        (1, cmd.SetTitle(host, pick(TEXTS))),
        (3, cmd.NameCohost(host, other, often)),
        (2, cmd.HandOver(host, other)),
        (2, cmd.Lock(host, not often, standing_in)),
        (3, cmd.Ban(host, other, not often, standing_in)),
        (3, cmd.Mute(host, other, not often, standing_in)),
        (8, cmd.Say(player, pick(TEXTS), pick(TEXTS), str(chance.randrange(30)), "MATCH0", often)),
        (3, cmd.OpenMatch(after, f"MATCH{after}", series, Settings(), ())),
        (3, cmd.CloseMatch(pick([party.match, party.match, "OTHER2"]), scores)),
    ]
    weights, commands = zip(*weighted, strict=True)
    assert set(map(type, commands)) == set(get_args(cmd.Command))
    return chance.choices(commands, weights)[0]


def random_party(seed):
    chance, steps = Random(seed), []
    story = PartyStory(rounds=chance.choice([None, 3]), limits=LIMITS)
    for _ in range(250):
        story.now += chance.choice(WAITS)
        story.party, due = catch_up(story.party, story.now)
        story.log += due
        before, command = story.party, any_command(chance, story.party)
        try:
            events = story.when(command)
        except Refusal:
            continue
        steps.append(Step(before, command, events, story.party))
    return story, steps


@pytest.fixture(scope="module")
def parties():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(decide.__globals__, "MOST_PEOPLE", MOST_PEOPLE)
        yield [random_party(seed) for seed in range(40)]


@pytest.fixture(scope="module")
def steps(parties):
    return [step for _, steps in parties for step in steps]


def test_the_random_parties_reach_every_event(parties):
    assert {type(event) for story, _ in parties for event in story.log} == set(ev.EVENT_TYPES)


def test_the_log_folds_to_the_live_state_from_any_point(parties):
    for seed, (story, _) in enumerate(parties):
        cut = Random(seed).randrange(len(story.log))
        assert fold(story.log[cut:], fold(story.log[:cut])) == story.party
        times = [event.at for event in story.log]
        assert times == sorted(times)


def test_repeating_a_command_is_granted_and_changes_nothing(steps):
    for step in steps:
        assert decide(step.after, step.command, step.after.at, LIMITS) == [], step.command


def test_hosts_are_members_and_the_owner_is_never_silenced(steps):
    for *_, party in steps:
        assert len(set(party.hosts)) == len(party.hosts)
        assert all(party.ties(host).member for host in party.hosts)
        assert party.hosts or not any(party.ties(player).member for player in party.people)
        assert not party.person(party.owner).muted


def test_only_the_owner_changes_who_hosts(steps):
    for before, command, _, after in steps:
        assert (
            after.hosts == before.hosts
            or command.player == before.owner
            or (isinstance(command, cmd.Expel) or not before.hosts)
        )


def test_a_player_without_rights_changes_nothing_but_their_own_part(steps):
    own_part = (ev.Arrived, ev.Forgotten, ev.Departed, ev.Said, ev.MatchOpened, ev.MatchClosed)
    own_part += (ev.OverlayAdmitted, ev.Reacted, ev.AttemptOpened, ev.AttemptEnded, ev.DealRevealed)
    for before, command, events, _ in steps:
        is_succession = isinstance(command, cmd.Expel) or not before.hosts
        if not (is_succession or all(isinstance(event, own_part) for event in events)):
            assert command.player in before.hosts or command.standing_in
            assert before.person(command.player).banned_by is None


def test_a_new_member_was_invited_while_unlocked_or_was_named_host(steps):
    for before, command, _, after in steps:
        for player, person in after.people.items():
            if person.member and not before.person(player).member and player not in after.hosts:
                assert (command.player, command.invited, before.locked) == (player, True, False)


def test_the_banned_are_not_connected_and_neither_they_nor_the_muted_are_heard(steps):
    for before, command, events, after in steps:
        assert not any(person.sessions for person in after.people.values() if person.banned_by)
        if isinstance(command, cmd.Say) and events:
            speaker = before.people[command.player]
            assert not speaker.muted and speaker.banned_by is None


def test_the_state_stays_within_its_bounds(steps):
    for *_, party in steps:
        assert len(party.people) <= MOST_PEOPLE and party.counted <= len(party.played)
        for person in party.people.values():
            assert len(person.sessions) <= SESSIONS_KEPT
            assert len(person.said_at) <= LIMITS.chat_rate and person.lines <= LIMITS.chat_lines


def test_a_deal_closes_once_and_each_player_plays_it_once(parties):
    logs = [story.log for story, _ in parties]
    for log in logs:
        closed = [x.deal for x in log if isinstance(x, ev.DealClosed)]
        played = [(x.deal, x.player) for x in log if isinstance(x, ev.AttemptEnded) and x.figures]
        assert len(set(closed)) == len(closed) and len(set(played)) == len(played)
        for deal in (x for x in log if isinstance(x, ev.DealClosed)):
            assert {(deal.deal, score.player) for score in deal.scores} <= set(played)
    assert any(x.scores for log in logs for x in log if isinstance(x, ev.DealClosed))


def test_the_table_hands_out_just_the_points_that_were_scored(parties):
    for story, _ in parties:
        matches = [match.scores for match in story.party.played]
        table = add_up(matches)
        assert sum(row.points for row in table) == sum(x.points for row in matches for x in row)
        for row in table:
            better = [x for x in table if (x.points, x.wins) > (row.points, row.wins)]
            assert row.place == len(better) + 1
