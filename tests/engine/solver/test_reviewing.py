import json

import pytest

from engine.game import DRAW, Board, Move
from engine.race.commands import End, Resign, Undo
from engine.refusal import Refusal
from engine.solver import review, solve
from engine.solver.reviewing import games_of, to_advise
from tests.support.boards import moves
from tests.support.story import DEALT, LINE, Story, draws, moves_to, racing, reach


def ended(story, **options):
    story.when(End("ada"))
    return review(story.race, **options)


def rescued(found):
    return {player.player for player in found.players if player.rescue}


def test_pace_and_the_longest_pauses():
    story = racing("ada", goal=3)
    story.wait(2000)
    story.play_until("ada", 2)
    for pause in (9000, 500, 4000):
        story.wait(pause)
        story.play("ada", DRAW)
    (ada,) = ended(story).players
    n = moves_to(2)
    assert ada.pace == ((0, 1), (2000, 2))
    assert ada.pauses == ((2000, 9000, n), (11_500, 4000, n + 2), (11_000, 500, n + 1))


def test_wasted_moves_are_those_undone_or_that_lead_back():
    story = racing("ada", goal=3)
    story.play("ada", Move("t2", "c3"), DRAW)
    story.when(Undo("ada", 2))
    for move in moves("t1-c1 c1-c2 c2-c1 s-w"):
        story.play("ada", move)
    (ada,) = ended(story).players
    assert (ada.moves, ada.undos, ada.wasted) == (6, 1, 4)


def test_the_lead_changes_on_passing_and_on_falling_back_but_not_on_drawing_level():
    story = racing(goal=26)
    for player, home in [("bo", 2), ("ada", 2), ("ada", 3), ("bo", 3)]:
        story.wait(1000)
        story.play_until(player, home)
    story.wait(1000)
    story.when(Undo("ada", story.seat("ada").run.n + 1))
    found = ended(story)
    assert found.lead_changes == ((1000, "bo"), (3000, "ada"), (5000, "bo"))
    assert [(player.player, player.place) for player in found.players] == [("bo", 1), ("ada", 2)]


def test_a_rescue_is_for_those_who_gave_up_people_first():
    story = Story("ada", "bo", goal=3)
    for bot in ("robo", "tin"):
        story.add(bot, draws(1))
    story.arrive("cy")
    story.arrive("di")
    story.start().wait(60_000)
    story.play_until("ada", 3)
    story.when(Resign("cy"))
    story.when(Resign("di"))
    assert rescued(ended(story)) == {"cy", "di", "robo"}
    assert rescued(review(story.race, player="bo")) == {"bo"}
    assert rescued(review(story.race, player="ada")) == set()


def test_par_is_the_matchs_own_or_else_is_searched_for():
    assert ended(racing(par=170)).par == 170
    assert ended(racing()).par == len(solve(DEALT).moves)


def test_a_review_survives_json():
    story = racing(goal=26)
    story.play("bo", *LINE[:1])
    story.when(Resign("bo"))
    found = ended(story).to_json()
    assert json.loads(json.dumps(found)) == found
    rescue = found["players"][1]["rescue"]
    line = map(Move.parse, rescue["line"])
    assert DEALT.play_all(Board.from_json(rescue["board"]), line).home == 26


def test_a_match_that_never_started_has_an_empty_review():
    assert ended(Story(goal=26))[1:3] == ((), ())


def test_a_running_race_and_a_stranger_are_refused():
    with pytest.raises(Refusal, match="once it has finished"):
        review(racing().race)
    with pytest.raises(Refusal, match="not in this race"):
        ended(racing(), player="cy")


def test_the_askers_own_game_is_advised_however_low_its_place():
    story = racing(*"abcdefghij", goal=2)
    reach(story, **dict.fromkeys("abcdefghij", 2))
    games = games_of(story.race)
    assert "j" not in [game.seat.who.player for game in to_advise(games, None)]
    assert to_advise(games, None, asker="j")[-1].seat.who.player == "j"
