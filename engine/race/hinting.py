"""Recognises a race from a board alone, so that no second identity gets its racers hints.

Only face-up cards are compared. Otherwise a refusal would confirm a guess at the stock.
"""

from collections import Counter

from engine.game import Board, Card
from engine.game.cards import RANK_BELOW
from engine.game.moves import PILES, TABLEAU
from engine.race.state import Race, Seat

# This many cards that still lie on the card that they were dealt on are no accident.
CONCLUSIVE = 5
_FEW_MOVES = 8


def layout(opening: Board) -> str:
    """A deal's tableau, in the form that `likeness` takes."""
    return "".join(" " + "".join(opening.pile(place)) for place in TABLEAU)


def unplayed_parts(board: Board) -> list[str]:
    """The bottom of each tableau pile, without the cards that moves could have put there."""
    parts = []
    for place in TABLEAU:
        pile = list(board.pile(place))
        while len(pile) > 1 and pile[-1][0] == RANK_BELOW[pile[-2][0]]:
            pile.pop()
        if len(pile) > 1 or (pile and pile[0][0] != board.top_rank):
            parts.append(" " + "".join(pile))
    return parts


def likeness(parts: list[str], dealt: str) -> int | None:
    """How many cards show that a board comes from a deal, or None if it can't.

    A count that is `CONCLUSIVE` stands even if some piles don't fit, so altering a few hides
    nothing. Late in a game the count falls to 0, and every deal with that base rank fits.
    """
    fitting = [part for part in parts if part in dealt]
    count = sum(len(part) // 2 - 1 for part in fitting)
    return count if count >= CONCLUSIVE or len(fitting) == len(parts) else None


def is_racing_with(race: Race, player: str, board: Board) -> bool:
    """Whether this player is racing in a match that `board` may come from."""
    seat = race.seat_of(player)
    is_racing = seat is not None and seat.status == "racing" and seat.who.script is None
    return is_racing and _likeness_to(race, board) is not None


def is_a_rivals(race: Race, player: str, board: Board) -> bool:
    """Whether `board` is nearer to another racer's than to the player's own, and was never theirs.

    A hint for it could be passed on, and the results would not show that the rival had help.
    """
    own, supports = race.own_seat(player).run, _supports(board)
    if own.board == board:
        return False
    from_own = _moves_between(supports, _supports(own.board))
    others = (seat.run.board for seat in _people_racing(race))
    near = (other for other in others if abs(other.home - board.home) < from_own)
    is_nearer = any(_moves_between(supports, _supports(other)) < from_own for other in near)
    return is_nearer and board not in own.boards()


def forbids_hint(race: Race, board: Board) -> bool:
    """Whether a hint for `board`, to one who is not racing in this match, would help one who is."""
    info, count = race.info, _likeness_to(race, board)
    if count is None:
        return False
    racers = _people_racing(race)
    if info.seed_chosen:
        # Others may be playing a known deal alone, and a deserted race must not hold it up.
        racers = [seat for seat in racers if seat.who.player in info.sessions]
    elif count >= CONCLUSIVE:
        return True
    supports = _supports(board)
    boards = (x.run.board for x in racers if abs(x.run.board.home - board.home) <= _FEW_MOVES)
    return any(_moves_between(supports, _supports(other)) <= _FEW_MOVES for other in boards)


def _people_racing(race: Race) -> list[Seat]:
    return [x for x in race.seats.values() if x.status == "racing" and x.who.script is None]


def _likeness_to(race: Race, board: Board) -> int | None:
    opening = race.info.deal.board
    if race.info.phase != "racing" or board.base != opening.base:
        return None
    return likeness(unplayed_parts(board), layout(opening))


def _supports(board: Board) -> Counter[tuple[Card, str]]:
    """Each card with what it lies on: another card, or a kind of place. A move changes one pair."""
    return Counter(
        (card, place[0] + (pile[depth - 1] if depth else ""))
        for place, pile in zip(PILES, board.piles, strict=True)
        for depth, card in enumerate(pile)
    )


def _moves_between(one: Counter[tuple[Card, str]], other: Counter[tuple[Card, str]]) -> int:
    """At least this many moves, or moves taken back, lead from one position to the other."""
    return max((one - other).total(), (other - one).total())
