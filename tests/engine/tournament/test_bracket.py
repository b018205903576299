"""The draw for every size of field, and the rules for a tournament with people missing."""

import pytest

from engine.refusal import Refusal
from engine.tournament import catch_up, fold
from engine.tournament import commands as cmd
from engine.tournament import events as ev
from engine.tournament.decide import ABANDONED
from engine.tournament.decide_reports import NOTICE
from engine.tournament.draw import Group, draw, heat_counts
from engine.tournament.places import places
from engine.tournament.results import outcome
from engine.tournament.rounds import featured_heat, heats_planned, round_name
from engine.tournament.terms import Terms
from tests.support.tournament_story import TournamentStory as Story


@pytest.mark.parametrize(
    ("size", "cut"), [(2, 1), (3, 1), (3, 2), (4, 2), (4, 3), (8, 3), (100, 99)]
)
def test_a_field_of_any_size_gets_fair_heats_and_shrinks(size, cut):
    for count in (*range(2, 140), *range(140, 1000, 31), 512, 513, 999, 1000):
        groups = draw(range(count), size, cut)
        sizes = [len(group.players) for group in groups]
        through = sum(group.advance for group in groups)
        assert sorted(x for group in groups for x in group.players) == list(range(count))
        assert max(sizes) <= size and max(sizes) - min(sizes) <= 1 and 0 < through < count
        # The best seeds are kept apart, and only they get byes, only in a knockout.
        assert [group.players[0] for group in groups] == list(range(len(groups)))
        byes = [group.players[0] for group in groups if len(group.players) == 1]
        assert byes == list(range(len(byes))) and (size == 2 or not byes)
        assert size > 2 or through.bit_count() == 1
        assert (through == 1) == (count <= size)
    assert len(heat_counts(1000, 2, 1)) == 10


def test_it_starts_on_time_or_is_called_off_and_seeds_by_rating_with_bots_last():
    alone = Story(["a"], 2, 1, starts_at=500).state
    assert catch_up(alone, 499)[1] == [] and catch_up(alone, 500)[0].cancelled
    assert catch_up(Story("ab", 2, 1).state, 2 + ABANDONED)[0].cancelled
    run = Story([], 2, 1, starts_at=500)
    run.do(cmd.EnterBot("owner", "bot", "Fox", 4))
    for player in "abc":
        run.do(cmd.Enter(player, player))
    run.state, (began,) = catch_up(run.state, 9000)
    run.do(cmd.Seed({"a": -3, "b": 30, "c": -3, "bot": 25}))
    assert began.at == 500
    assert [heat.players for heat in run.state.latest_round] == [("b", "bot"), ("a", "c")]


def names(state):
    return [round_name(state, n, heats).text for n, heats in enumerate(heats_planned(state), 1)]


def results(state):
    return {x: each.key.removeprefix("entrant_") for x, each in outcome(state).results.items()}


@pytest.mark.parametrize("paused", [True, False])
@pytest.mark.parametrize(
    ("going", "result"),
    [
        (cmd.Remove("owner", "a"), "removed"),
        (cmd.Withdraw("a"), "withdrew"),
        (cmd.Exclude("a", banned=True), "banned"),
        (cmd.Exclude("a", banned=False), "withdrew"),
    ],
)
def test_a_finalist_who_goes_gives_the_other_a_walkover(going, result, paused):
    story = Story("abcd", 2, 1).begin()
    story.do(cmd.Pause("owner", paused))
    story.race_round()
    story.open_heats()
    story.do(going)
    state = story.state
    assert outcome(state).winners == ["b"] and names(state) == ["Semi-finals", "Final"]
    assert outcome(state).headline.text == "b is the champion by walkover"
    shared = dict.fromkeys("cd", "shares_place")
    assert results(state) == {"a": result, "b": "champion_by_walkover", **shared}
    assert [(x.player, x.place) for x in places(state)] == [("b", 1), ("a", 2), ("c", 3), ("d", 3)]


def test_the_holder_of_a_bye_must_come_to_be_champion():
    story = Story("abc", 2, 1).begin().race_round(absent="bc")
    assert not story.state.finish and names(story.state) == ["Semi-finals", "Final"]
    nobody = Story.of(story.log).race_round(absent="a").state
    assert outcome(nobody).headline.text == "There is no champion" and places(nobody) == []
    assert results(nobody) == dict.fromkeys("abc", "absent")
    assert results(story.race_round().state)["a"] == "champion_by_walkover"


@pytest.mark.parametrize("drawn", [True, False])
def test_without_finalists_nobody_is_first(drawn):
    story = Story("abcd", 2, 1).begin()
    if drawn:
        story.race_round().race_round(absent="ab")
    else:
        story.open_heats().start_heats()
        first, second = story.state.open_heats
        story.do(cmd.EndHeat(first.match, {"a": 1, "d": 2}))
        story.do(cmd.Withdraw("a"))
        story.do(cmd.EndHeat(second.match, {}))
    assert outcome(story.state).winners == [] and names(story.state) == ["Semi-finals", "Final"]
    assert min(row.place for row in places(story.state)) == 2


@pytest.mark.parametrize(
    ("starters", "finishers", "fate"),
    [(2, "a", "champion"), (2, "", "champion_by_walkover"), (1, "a", "champion_by_walkover")],
)
def test_a_finisher_whose_rival_leaves_in_mid_race_has_no_walkover(starters, finishers, fate):
    story = Story("ab", 2, 1).begin().open_heats().start_heats()
    (final,) = story.state.open_heats
    story.do(cmd.Withdraw("b"))
    places = dict(zip("ab"[:starters], (1, 2), strict=False))
    story.do(cmd.EndHeat(final.match, places, starters, frozenset(finishers)))
    assert results(story.state) == {"a": fate, "b": "withdrew"}


def test_the_heat_to_watch_is_the_one_with_most_people_in_it():
    story = Story("abcdefgh", 2, 1).begin().open_heats().start_heats(absent="ahb")
    assert featured_heat(story.state).players == ("c", "f")


def test_a_tournament_goes_on_without_its_organiser():
    story = Story("abcd", 2, 1).begin()
    story.do(cmd.Pause("owner"))
    assert story.race_round().state.is_on_hold
    story.do(cmd.BarOwner(True))
    assert outcome(story.race_round().state).winners == ["a"]

    story = Story("ab", 2, 1)
    story.do(cmd.BarOwner(True))
    assert catch_up(story.state, story.now + NOTICE)[0].phase == "running"


def test_the_organiser_edits_until_the_start():
    story = Story("abcd", 4, 3, starts_at=9000)
    story.do(cmd.Edit("owner", {"starts_at": 20_000, "goal": 26}))
    assert story.state.terms.advance == 3 and catch_up(story.state, 19_999)[1] == []
    story.do(cmd.Edit("owner", {"heat_size": 2, "starts_at": None, "ranked": True}))
    story.do(cmd.Edit("owner", {"ranked": False}))
    terms = story.state.terms
    assert (terms.advance, terms.starts_at, terms.settings.goal) == (1, None, 26)
    assert (terms.settings.undo, terms.settings.spectator_delay) == ("free", 60)
    for asker, changes, key in [
        ("a", {"pause": 5}, "organiser_only"),
        ("owner", {"starts_at": -100_000}, "start_in_past"),
        ("owner", {"starts_at": 10**12}, "start_too_far"),
        ("owner", {"advance": 2}, "bad_advance"),
    ]:
        with pytest.raises(Refusal) as refused:
            story.do(cmd.Edit(asker, changes))
        assert refused.value.key == key and "_" not in refused.value.message
    with pytest.raises(Refusal, match="has started"):
        story.begin().do(cmd.Edit("owner", {"pause": 5}))


def test_the_organiser_cannot_stop_a_ranked_heat():
    story = Story("abcd", 2, 1)
    story.do(cmd.Edit("owner", {"ranked": True}))
    first, second = story.begin().open_heats().start_heats().state.open_heats
    for command in cmd.Remove("owner", "a"), cmd.Rerace("owner", first.match), cmd.Cancel("owner"):
        with pytest.raises(Refusal, match="ranked heat"):
            story.do(command)
    story.do(cmd.EndHeat(second.match, {"b": 1, "c": 2}))
    story.do(cmd.Rerace("owner", second.match))


def format_2(players, groups, *rest):
    """A log as format 2 wrote it, up to the opening of its first round."""
    raced = [n for n, group in enumerate(groups) if len(group) > 1]
    return fold(
        [
            ev.Created(1, "CODE", "key", "owner", "Owner", Terms("Cup", 2, 1)),
            *(ev.Entered(1, player, player) for player in players),
            ev.Began(1),
            ev.Seeded(1, tuple(players)),
            ev.RoundDrawn(1, tuple(Group(tuple(group), 1) for group in groups)),
            ev.Dealt(1, "deal"),
            ev.HeatsOpened(1, tuple(ev.Opening(n, f"M{n}", 9) for n in raced)),
            *rest,
        ]
    )


def test_a_finished_tournament_of_format_2_keeps_its_places():
    ending = ev.RoundEnded(1, 1), ev.Finished(1, cancelled=False)
    bye = format_2("abc", ["a", "bc"], ev.HeatEnded(1, "M1", ()), *ending)
    assert [(x.player, x.place, x.round) for x in places(bye)] == [
        ("a", 1, 1),
        ("b", 2, 1),
        ("c", 2, 1),
    ]
    assert names(bye) == ["Semi-finals"] and results(bye)["a"] == "champion_by_walkover"
    raced = ev.HeatEnded(1, "M0", ("a", "d")), ev.HeatEnded(1, "M1", ("b", "c"))
    left = ev.Left(1, "a", False), ev.Left(1, "b", False)
    deserted = format_2("abcd", ["ad", "bc"], *raced, *left, *ending)
    assert [row.place for row in places(deserted)] == [1, 1, 3, 3]
    assert outcome(deserted).winners == []


def test_a_round_of_format_2_starts_by_itself_and_the_next_together():
    story = Story("", 2, 1)
    story.state = format_2("abcd", ["ad", "bc"], ev.Left(1, "d", False))
    assert story.state.starts_by is None and len(story.state.open_heats) == 2
    story.do(cmd.EndHeat("M0", {"a": 1}))
    story.do(cmd.EndHeat("M1", {"c": 1, "b": 2}))
    assert story.open_heats().state.starts_by is not None
    assert outcome(story.race_round().state).winners == ["a"]
