"""One figure, from 0 to 100, for how well a game was played.

Its yardstick is the same for every deal, so it needs no search and tells nothing of the cards.
"""

from engine.race import Run

FEWEST_MOVES_JUDGED = 10
# Milliseconds for each needed move at which speed stops adding to the score.
_QUICK_MOVE = 800
# Half as many moves again cost nearly half of the score. Twice the time costs an eighth.
_WEIGHT_OF_MOVES, _WEIGHT_OF_TIME = 1.5, 0.2


def careful_moves(home: int) -> int:
    """What the best bot takes to have this many home: two a card, and one once the stock is out."""
    return min(2 * (home - 1), 72 + home)


def score(run: Run, goal: int, began: int = 0, *, timed: bool = True) -> int | None:
    """None for a game that is too short to judge. Unless it is `timed`, speed does not count."""
    home = min(run.board.home, goal)
    if run.moves < FEWEST_MOVES_JUDGED and home < goal:
        return None
    needed = max(0, careful_moves(home))
    economy = min(1, needed / run.moves)
    speed = min(1, needed * _QUICK_MOVE / max(1, run.actions.last.at - began)) if timed else 1
    completion = (1 + home / goal) / 2
    quality: float = economy**_WEIGHT_OF_MOVES * speed**_WEIGHT_OF_TIME
    return round(100 * quality * completion)
