import re

import pytest
from rich.cells import cell_len

from clients.cli.screens.board.art import BoardArt, Layout, Marks
from clients.cli.screens.ui.theme import COLOURED, UNCOLOURED
from clients.cli.screens.ui.words import column, shown
from engine.game import deal
from engine.game.cards import DECK
from engine.game.moves import PLACES
from tests.conformance import GAMES
from tests.support.boards import laid_out

# What is left of 80x24 for the board in a race, and of two larger windows.
SIZES = [(80, 19), (100, 27), (168, 47)]


def drawn(board, size=SIZES[0], deck=COLOURED):
    lines = BoardArt(board, Marks(), deck, Layout.fitting(*size)).lines()
    texts = ["".join(segment.text for segment in line) for line in lines]
    assert len(texts) <= size[1] and max(map(cell_len, texts)) <= size[0]
    return texts


def cards_in(text, deck=COLOURED):
    suits = {pip: suit for suit, pip in deck.pips.items()}
    found = re.findall(f"(10|[2-9ATJQK])([{''.join(suits)}])", text)
    return [rank.replace("10", "T") + suits[pip] for rank, pip in found]


def under(place, lines, size=SIZES[0]):
    layout = Layout.fitting(*size)
    x, y = layout.corner(place)
    return "\n".join(line[x : x + layout.pitch] for line in lines[y:])


@pytest.mark.parametrize("deck", [COLOURED, UNCOLOURED], ids=["colour", "none"])
@pytest.mark.parametrize("size", SIZES)
def test_every_card_of_a_long_pile_can_be_read(size, deck):
    for length in range(1, 24):
        pile = list(DECK[::2][:length])
        lines = drawn(laid_out(t16=" ".join(pile)), size, deck)
        text = under("t16", lines, size)
        assert list(dict.fromkeys(cards_in(text, deck))) == pile
        keys = lines[Layout.fitting(*size).piles_top - 1]
        assert keys.replace("↑", "").split() == list("abcdefghijklmnop")


def test_a_pile_too_long_for_the_window_says_how_many_cards_are_out_of_sight():
    text = under("t1", drawn(laid_out(t1=" ".join(DECK[:30]))))
    hidden = int(re.match(r"\s*\+(\d+)", text)[1])
    assert cards_in(text) == list(DECK[hidden:30])


def test_the_whole_waste_can_be_read():
    lines = drawn(laid_out(w=" ".join(DECK[:39])))
    assert cards_in(lines[3]) == list(DECK[37::-1])


@pytest.mark.parametrize("base", [deal(game["seed"]).board.base for game in GAMES])
def test_empty_places_show_the_rank_they_take(base):
    board = laid_out(base)
    lines = drawn(board)
    assert cards_in(lines[1]) == [base + suit for suit in "CCDDHHSS"]
    assert under("t1", lines).split()[0] == board.top_rank.replace("T", "10")


@pytest.mark.parametrize("size", SIZES)
def test_a_click_finds_the_place_drawn_there(size):
    layout = Layout.fitting(*size)
    assert [layout.place_at(*layout.corner(place)) for place in PLACES] == list(PLACES)


@pytest.mark.parametrize(
    "name", ["Ada", "👩‍👩‍👧‍👦" * 9, "❤️👍🏽", "漢字" * 9, "שלום עולם", "é́\x1b[2J"]
)
def test_a_name_fills_its_column_exactly(name):
    assert cell_len(column(name, 11)) == 11
    assert not {"\x1b", "\u200d", "\ufe0f"} & set(column(name, 11))


def test_right_to_left_text_is_closed_off_from_what_follows():
    assert shown("שלום") == "שלום\u200e"
