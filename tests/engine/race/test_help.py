"""Hints and the way back in a race, and what a glance at a rival shows."""

import pytest

from engine.game import DRAW, IllegalMove, Move
from engine.race import MatchPolicy, Run, read_record, write_record
from engine.race import commands as cmd
from engine.race.delay import as_of
from engine.race.events import Handicap, Helped
from engine.race.form import form_of
from engine.race.record.move_rows import move_rows
from tests.support.story import DEALT, LINE, T0, Story, kinds, racing, reach, told


def won(**settings):
    """Ada has won. Bo has made three gestures, of which the last is a draw."""
    story = racing("ada", "bo", "cy", **{"goal": 26, **settings})
    for move in (*LINE[:2], DRAW):
        story.play("bo", move)
    reach(story, ada=26)
    return story


def test_there_is_no_help_until_the_race_has_its_winner():
    story = racing(goal=26)
    story.play("bo", DRAW)
    assert story.refused(cmd.TakeHint("bo"), "no hints") == "forbidden"
    assert story.refused(cmd.Rewind("bo", 2, 1), "its winner") == "wrong_phase"
    reach(story, ada=26)
    assert kinds(story.when(cmd.TakeHint("bo"))) == [Helped]
    assert story.when(cmd.TakeHint("bo")) == []
    assert story.refused(cmd.TakeHint("ada")) == "wrong_phase"


def test_a_finisher_with_a_penalty_is_no_winner_until_it_has_run_out():
    story = racing(goal=2)
    while not story.seat("ada").penalty:
        story.play("ada", DRAW)
        story.when(cmd.Undo("ada", story.seat("ada").run.n + 1))
    for move in LINE:
        if story.seat("ada").status == "racing":
            story.play("ada", move)
    story.wait(story.seat("ada").penalty - 1)
    assert story.refused(cmd.TakeHint("bo")) == "forbidden"
    story.wait(1)
    assert story.when(cmd.TakeHint("bo"))


@pytest.mark.parametrize(
    "terms",
    [
        {"ranked": True},
        {"revision": 2},
        {"policy": MatchPolicy(sealed=True)},
        {"policy": MatchPolicy(sealed_until=2 * T0)},
    ],
)
def test_some_races_never_have_help(terms):
    story = won(**terms)
    assert story.refused(cmd.TakeHint("bo")) == story.refused(cmd.Rewind("bo", 4, 1)) == "forbidden"
    assert Story("ada", "bo", **terms).refused(cmd.AllowHints("ada", "bo"))


def test_going_back_passes_the_undo_setting_counts_once_and_is_in_the_record():
    story = won(undo="off")
    story.wait(1000)
    assert story.refused(cmd.Rewind("bo", 4, 4)) == "illegal_move"
    assert story.when(cmd.Rewind("bo", 4, 2)) and not story.when(cmd.Rewind("bo", 4, 1))
    assert story.refused(cmd.Undo("bo", 4)) == "out_of_order"
    run = story.seat("bo").run
    assert (run.board, run.n, run.moves) == (DEALT.play(DEALT.board, LINE[0]), 4, 3)
    before = as_of(story.race, story.now - 1)
    assert not before.info.helped and before.seat_of("bo").run.board != run.board
    assert as_of(story.race, story.now).seat_of("bo").run.board == run.board
    story.when(cmd.TakeHint("cy"))
    story.when(cmd.End("ada"))
    assert "reason_helped" in told(story).reasons
    recorded = read_record(write_record(story.log)[0])
    assert recorded.info.helped.keys() == {1, 2}
    assert [row.move for row in move_rows(recorded) if row.player == "bo"][-1] == "rewind"

    haunted = Story("ada")
    haunted.add("ghost", run.steps(), "ghost")
    haunted.start().when(cmd.Resign("ada"))
    assert read_record(write_record(haunted.log)[0]).seat_of("ghost").run.board == run.board
    with pytest.raises(IllegalMove, match="step 1"):
        Run.from_steps(DEALT, [(1, "rewind 1")])


def test_help_lifts_no_penalty_so_it_gives_no_edge_over_those_who_play_on_without():
    story = won()
    story.when(cmd.TakeHint("bo"))
    while story.seat("bo").run.moves <= story.seat("bo").free_moves:
        story.play("bo", DRAW)
        story.when(cmd.Rewind("bo", story.seat("bo").run.n + 1, 1))
    assert story.seat("bo").penalty == 5000


def test_a_host_allows_hints_from_the_start_but_no_way_back():
    story = Story("ada", "bo", "cy")
    assert story.refused(cmd.AllowHints("bo", "bo")) == "forbidden"
    assert story.refused(cmd.AllowHints("ada", "nobody")) == "not_found"
    assert story.when(cmd.AllowHints("ada", "bo")) and not story.when(cmd.AllowHints("ada", "bo"))
    story.start().play("bo", DRAW)
    assert story.when(cmd.TakeHint("bo"))
    assert story.refused(cmd.Rewind("bo", 2, 1)) == "wrong_phase"
    assert story.refused(cmd.AllowHints("ada", "ada"), "only in the lobby") == "wrong_phase"
    story.when(cmd.AllowHints("ada", "bo", allowed=False))
    assert story.refused(cmd.TakeHint("bo")) == story.refused(cmd.TakeHint("cy")) == "forbidden"
    story.when(cmd.End("ada"))
    assert "reason_helped" in told(story).reasons


def test_making_a_race_ranked_takes_hints_away():
    story = Story("ada", "bo", secret=True)
    story.when(cmd.AllowHints("ada", "bo"))
    story.when(cmd.ChangeSettings("ada", {"ranked": True}))
    assert story.start().refused(cmd.TakeHint("bo")) == "forbidden"


def test_form_tells_a_surge_trouble_and_a_finish_by_ones_own_goal():
    def form(player):
        return form_of(story.info, story.seat(player))

    story = Story("ada", "bo", "cy")
    story.when(cmd.SetGoals("ada", (Handicap("cy", 10),)))
    story.start()
    for home in range(2, 10):
        story.wait(5000)
        story.play_until("ada", home)
        story.play_until("cy", home)
    assert (form("ada"), form("cy")) == ((None, None), ("closing", None))
    story.wait(1000)
    story.play_until("ada", 13)
    assert form("ada") == ("surging", story.now + 5000)
    for cell in "1234":
        story.play("bo", Move(f"t{cell}", f"c{cell}"))
    assert form("bo") == (None, None)
    for _ in range(3):
        story.play("bo", DRAW)
    assert form("bo") == ("trouble", None)
