"""Which boards give a race away."""

from engine.game import DRAW, Board, deal
from engine.race.commands import Disconnect, Resign
from engine.race.hinting import (
    CONCLUSIVE,
    forbids_hint,
    is_racing_with,
    layout,
    likeness,
    unplayed_parts,
)
from engine.solver import bot_line
from tests.support.story import DEALT, LINE, Story, racing


def positions(dealt, moves):
    boards = [dealt.board]
    for move in moves:
        boards.append(dealt.play(boards[-1], move))
    return boards


def test_from_first_move_to_last_nobody_gets_a_hint_on_or_near_a_racers_board():
    boards = positions(DEALT, LINE)
    for story in racing(), racing(secret=True):
        for n, move in enumerate(LINE):
            for board in boards[max(0, n - 5) : n + 6 : 5]:
                assert forbids_hint(story.race, board), n
            assert forbids_hint(story.race, boards[n])
            story.play("ada", move)


def test_moving_piles_about_or_guessing_a_draw_hides_nothing():
    race, plain = racing(secret=True).race, DEALT.board.to_json()
    turned = plain | {"tableau": plain["tableau"][::-1]}
    flipped = plain | {"tableau": [plain["tableau"][0][::-1], *plain["tableau"][1:]]}
    guessed = DEALT.board.play(DRAW, DEALT.stock[-1])
    for board in (Board.from_json(turned), Board.from_json(flipped), guessed):
        assert forbids_hint(race, board)


def test_a_known_deal_is_closed_only_to_its_racers_and_near_those_who_are_there():
    story, later = racing(), DEALT.play_all(DEALT.board, LINE[:40])
    assert forbids_hint(racing(secret=True).race, later)
    assert is_racing_with(story.race, "ada", later)
    assert not forbids_hint(story.race, later)
    for player in ("ada", "bo"):
        story.when(Disconnect(player, "first"))
    assert not forbids_hint(story.race, DEALT.board)


def test_there_are_hints_before_and_after_the_race():
    story = Story("ada", secret=True)
    assert not is_racing_with(story.race, "ada", DEALT.board)
    story.start().when(Resign("ada"))
    assert not is_racing_with(story.race, "ada", DEALT.board)


def test_games_on_other_deals_are_not_mistaken_for_it():
    others = [deal(str(number)) for number in range(400)]
    others = [x for x in others if x.board.base == DEALT.board.base]
    race, layouts = racing(secret=True).race, [layout(x.board) for x in others[3:]]
    for dealt in others[:3]:
        for board in positions(dealt, (move for _, move in bot_line(dealt, 1, "key"))):
            assert not forbids_hint(race, board)
            assert all((likeness(unplayed_parts(board), x) or 0) < CONCLUSIVE for x in layouts)
