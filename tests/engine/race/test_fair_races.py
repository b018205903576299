"""Handicaps, the penalty for wasted moves, and races for the fewest moves."""

from contextlib import suppress
from random import Random

import pytest

from engine.game import DRAW
from engine.race import MatchPolicy, placed, ranked
from engine.race.commands import ChangeSettings, End, Ready, Resign, SetGoals, Start, Undo
from engine.race.delay import as_of
from engine.race.events import Handicap
from engine.race.handicaps import was_lopsided
from engine.race.scoring.standings import splits, team_standings
from engine.race.view import cards_ahead
from engine.race.waiting import IDLE_RACERS
from engine.refusal import Refusal
from engine.solver.reviewing import games_of, lead_changes
from tests.support.story import LINE, T0, Story, moves_to, outcome, paced, racing, told


def goals(evened=False, by="ada", **own):
    return SetGoals(by, tuple(Handicap(*each) for each in own.items()), evened)


def handicapped(*players, goal=20, settings=(), **own):
    story = Story(*players or ("ada", "bo"), goal=goal, **dict(settings))
    story.when(goals(**own))
    return story


def waste(story, player, moves, auto=False):
    """Draw and undo, which leaves the board as it was."""
    for _ in range(moves):
        story.play(player, DRAW, auto=auto)
        story.when(Undo(player, story.seat(player).run.n + 1))


def advance_to(story, player, home):
    """Follow the winning line, whatever has been wasted."""
    while (run := story.seat(player).run).board.home < home:
        story.play(player, LINE[len(run.gestures)])


def order(story):
    return [seat.who.player for seat in ranked(story.race)]


def leaders(story):
    return [x.player for x in lead_changes([game.figures() for game in games_of(story.race)])]


def test_the_first_to_their_own_goal_wins():
    story = handicapped(bo=5).start()
    advance_to(story, "ada", 12)
    story.wait(1000)
    advance_to(story, "bo", 4)
    assert order(story) == ["bo", "ada"]
    advance_to(story, "bo", 5)
    story.wait(1000)
    advance_to(story, "ada", 20)
    assert [(x.player, x.goal) for x in story.info.finish.standings] == [("bo", 5), ("ada", None)]
    assert told(story)[:2] == ("Bo wins", ["reason_own_goals"])
    assert leaders(story) == ["ada", "bo"]


def test_a_short_goal_is_no_lead_before_a_card_is_brought_home():
    story = handicapped(bo=2, goal=104).start()
    advance_to(story, "ada", 2)
    story.when(End("ada"))
    assert outcome(story)[0][:4] == ("ada", 1, "stopped", True)
    assert "reason_nearest_goal" in told(story).reasons


def test_teams_bots_and_splits_go_by_the_share_of_a_goal():
    story = handicapped("ada", goal=52, settings={"teams": 2}, robo=10)
    story.add("robo", paced(LINE, 1000))
    story.start()
    advance_to(story, "ada", 20)
    story.wait(1000 * moves_to(5))
    assert [row.team for row in team_standings(story.race)] == [2, 1]
    story.wait(1000 * moves_to(10))
    assert (story.seat("robo").status, story.seat("robo").run.board.home) == ("finished", 10)
    assert splits(story.seat("robo"), 52) == (1000 * moves_to(5), 1000 * moves_to(10))


def test_only_a_host_sets_goals_and_only_in_a_friendly_lobby():
    story = Story("ada", "bo")
    assert story.refused(goals(by="bo", bo=5)) == "forbidden"
    assert {story.refused(goals(bo=goal)) for goal in (1, 105, -3)} == {"bad_request"}
    assert story.when(goals(bo=5)) and not story.when(goals(bo=5))
    assert story.when(goals(bo=None)) and story.seat("bo").goal == 104
    assert story.start().refused(goals(bo=5)) == "wrong_phase"
    assert Story("ada", ranked=True).refused(goals(ada=5)) == "bad_request"
    assert Story("ada", policy=MatchPolicy(solo=True)).refused(goals(ada=5)) == "forbidden"


@pytest.mark.parametrize(
    ("evened", "change", "after"),
    [
        (True, {"goal": 26}, (26, 10)),
        (False, {"goal": 52}, (52, 40)),
        (False, {"goal": 26}, (26, 26)),
        (True, {"rank_by": "moves"}, (104, 104)),
        (False, {"rank_by": "moves"}, (104, 40)),
        (False, {"ranked": True}, (104, 104)),
    ],
)
def test_goals_follow_a_change_of_settings(evened, change, after):
    story = Story("ada", "bo", secret=True)
    story.when(goals(evened, ada=104, bo=40))
    story.when(ChangeSettings("ada", change))
    assert (story.seat("ada").goal, story.seat("bo").goal) == after


@pytest.mark.parametrize("rank_by", ["time", "moves"])
@pytest.mark.parametrize("behind", [False, True])
def test_a_race_is_lopsided_by_how_far_the_last_had_got_when_it_was_won(rank_by, behind):
    story = racing("ada", "bo", "idler", goal=20, rank_by=rank_by)
    waste(story, "bo", 30 * behind)
    advance_to(story, "bo", 5 if behind else 18)
    story.wait(1000)
    advance_to(story, "ada", 20)
    story.wait(60_000)
    advance_to(story, "bo", 20)
    story.when(End("ada"))
    assert was_lopsided(story.race) == behind


def careless_finish(extra=10, **settings):
    """Ada finishes after a second, `extra` moves past her 80 free ones."""
    story = racing(goal=5, **settings)
    waste(story, "ada", 80 - moves_to(5) + extra, auto=True)
    story.wait(1000)
    advance_to(story, "ada", 5)
    return story


def test_moves_are_free_up_to_the_allowance_and_undone_and_automatic_ones_count():
    assert [careless_finish(extra).seat("ada").penalty for extra in (0, 1, 10)] == [0, 5000, 50_000]
    assert handicapped(bo=5).seat("bo").free_moves == 80


@pytest.mark.parametrize(("wait", "places"), [(49_999, [2, 1]), (50_000, [1, 1]), (50_001, [1, 2])])
def test_finishers_are_placed_by_time_with_penalty(wait, places):
    story = careless_finish(grace=1)
    assert (story.info.won_at, story.info.ends_at) == (T0 + 51_000, T0 + 52_000)
    story.wait(wait)
    advance_to(story, "bo", 5)
    assert [place for _, place, *_ in sorted(outcome(story))] == places
    ada = next(row for row in story.info.finish.standings if row.player == "ada")
    assert (ada.time, ada.penalty) == (1000, 50_000)
    assert "reason_penalty_for_one" in told(story).reasons
    assert ("reason_first_but_wasteful" in told(story).reasons) == (places[0] == 2)
    assert leaders(story)[-1] == order(story)[0]


@pytest.mark.parametrize(("goal", "key"), [(None, "reason_penalty"), (4, "reason_penalty_by_goal")])
def test_the_results_give_the_rule_by_which_several_were_penalised(goal, key):
    story = handicapped(goal=5, bo=goal).start()
    for player in ("ada", "bo"):
        waste(story, player, 90)
        advance_to(story, player, story.seat(player).goal)
    assert key in told(story).reasons


def test_a_better_finish_brings_the_end_of_the_grace_forward_but_not_for_delayed_spectators():
    story = careless_finish(grace=5)
    story.arrive("cy")
    story.wait(2000)
    advance_to(story, "bo", 5)
    assert (story.info.won_at, story.info.ends_at) == (T0 + 3000, T0 + 8000)
    seen = [as_of(story.race, T0 + moment).info for moment in (500, 2000)]
    assert [(x.won_at, x.ends_at - T0) for x in seen] == [(None, 1_200_000), (T0 + 51_000, 56_000)]


def test_a_stored_match_has_no_penalty_and_takes_no_new_terms():
    story = careless_finish(revision=2, grace=1)
    assert (story.seat("ada").penalty, story.info.ends_at) == (0, T0 + 2000)
    lobby = Story("ada", revision=2)
    assert lobby.refused(goals(ada=5)) == "bad_request"
    assert lobby.refused(ChangeSettings("ada", {"rank_by": "moves"})) == "bad_request"


def test_the_fewest_moves_win_undone_ones_included_and_time_breaks_ties():
    story = racing("ada", "bo", "cy", goal=5, rank_by="moves")
    waste(story, "ada", 100)
    for player in ("ada", "cy", "bo"):
        story.wait(1000)
        advance_to(story, player, 5)
    assert order(story) == ["cy", "bo", "ada"] and leaders(story) == ["ada", "cy"]
    assert told(story).reasons == ["reason_fewest_moves", "reason_time_breaks_tie"]
    assert story.seat("ada").penalty == 0 and cards_ahead(story.race, 39) is None


def test_stopping_early_gains_nothing_in_a_race_for_the_fewest_moves():
    story = racing("ada", "bo", "cy", goal=20, rank_by="moves")
    story.when(Resign("ada"))
    for player in ("bo", "cy"):
        advance_to(story, player, 5)
        story.wait(1000)
    story.when(Resign("cy"))
    waste(story, "bo", 9)
    story.when(Resign("bo"))
    assert order(story) == ["bo", "cy", "ada"]


@pytest.mark.parametrize("gives_up", [False, True])
def test_the_grace_waits_until_nobody_can_use_fewer_moves(gives_up):
    story = racing("ada", "bo", "cy", goal=5, rank_by="moves", grace=1)
    waste(story, "cy", 50)
    waste(story, "ada", 3)
    advance_to(story, "ada", 5)
    story.wait(IDLE_RACERS)
    assert story.refused(End("bo")) and story.info.won_at is None
    if gives_up:
        story.when(Resign("bo"))
    else:
        waste(story, "bo", story.seat("ada").run.moves - 5)
        assert story.info.won_at is None
        waste(story, "bo", 1)
    assert (story.info.won_at, story.info.ends_at) == (story.now, story.now + 1000)
    story.wait(1000)
    assert told(story).headline == "Ada wins"


def test_the_way_to_win_is_a_term_that_players_agree_to_and_ranked_races_fix():
    story = Story("ada", "bo", "cy", secret=True)
    story.when(Ready("bo"))
    story.when(ChangeSettings("ada", {"rank_by": "moves"}))
    assert not story.info.ready
    assert story.refused(ChangeSettings("ada", {"ranked": True}), "clock") == "bad_request"


@pytest.mark.parametrize("seed", range(40))
def test_whoever_leads_once_the_race_is_won_is_its_winner(seed):
    chance, players = Random(seed), ("ada", "bo", "cy")
    rank_by = chance.choice(["time", "moves"])
    story = Story(*players, goal=8, rank_by=rank_by, grace=chance.choice([None, 0, 20]))
    story.when(goals(**{player: chance.choice([None, 3, 6, 12]) for player in players}))
    story.when(Start("ada"))
    declared = None
    while not story.info.finish:
        player = chance.choice([x for x in players if story.seat(x).status == "racing"])
        # Without any grace, the race can end between two of these moves.
        with suppress(Refusal):
            if chance.random() < 0.4:
                waste(story, player, chance.choice([1, 2, 45]))
            else:
                advance_to(story, player, story.seat(player).run.board.home + 1)
        story.wait(chance.choice([1, 300, 9000]))
        if declared is None and story.info.won_at and story.now >= story.info.won_at:
            declared = order(story)[0]
    assert declared in (None, order(story)[0])
    finishers = [seat for _, seat in placed(story.race) if seat.time is not None]
    figures = [(x.run.moves * (rank_by == "moves"), x.time + x.penalty) for x in finishers]
    assert figures and figures == sorted(figures)
    assert all(seat.run.board.home == seat.goal for seat in finishers)
    assert outcome(story)[0][3]
