"""Finds the move that lost a game, judged only by what its player could see.

Nothing here reads the order of the stock. The cards not yet drawn follow from the board, and the
solver is given them shuffled.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any, Literal, NamedTuple

from engine.game import Board, Deal, Move
from engine.game.board import STOCK_SIZE
from engine.game.cards import DECK, FACE_DOWN
from engine.race.record.timelines import Frame
from engine.sentences import Sentence, say
from engine.solver import remarks
from engine.solver.rescue import PROBE_NODES, without_detours
from engine.solver.solving import Solution, first_win

ORDERS_JUDGED = 8
_ORDERS_PROBED = 3
_NODES_AN_ORDER = 3000


class Mistake(NamedTuple):
    """The gesture `played` on `board`, the position after action `n`, and a `better` move.

    Of `orders` orders of the undrawn cards, the solver won `wins_better` after the better move and
    `wins_played` after the gesture. The verdict is `lost` only where that is proven.
    """

    n: int
    at: int
    board: Board
    played: tuple[Move, ...]
    better: Move
    verdict: Literal["lost", "worse"]
    orders: int
    wins_played: int
    wins_better: int

    @property
    def says(self) -> tuple[Sentence, ...]:
        moves = remarks.played(self.board, self.played[0]), remarks.better(self.board, self.better)
        if self.verdict == "lost":
            return say("review_losing_move", "This move lost the game."), *moves
        likely = say("review_likely_losing_move", "This move probably lost the game."), *moves
        odds = say(
            "review_odds",
            "Of {orders} shuffles of the stock, the solver wins {wins_better} that way, "
            "and {wins_played} as played.",
            orders=self.orders,
            wins_better=self.wins_better,
            wins_played=self.wins_played,
        )
        return (*likely, odds) if self.orders > 1 else likely

    def to_json(self) -> dict[str, Any]:
        moves = {"played": list(map(str, self.played)), "better": str(self.better)}
        shown = {"board": self.board.to_json(), "says": remarks.as_json(self.says)}
        return self._asdict() | moves | shown


def find_mistake(frames: Sequence[Frame], goal: int) -> Mistake | None:
    """Bisects the game for the last position that some shuffle wins, and judges the move there.

    None if the game could still be won at its end, or if no one move is shown to be to blame.
    """
    path = without_detours(frames, key=lambda frame: frame.board)
    hopeful, hopeless = -1, len(path)
    probe = hopeless - 1
    while hopeless - hopeful > 1:
        board = path[probe].board
        orders = _possible_deals(board, _ORDERS_PROBED)
        if any(_search(dealt, board, goal).outcome == "won" for dealt in orders):
            hopeful = probe
        else:
            hopeless = probe
        probe = (hopeful + hopeless) // 2
    if hopeful < 0 or hopeless == len(path):
        return None
    before = path[hopeful]
    return judge(before, frames[before.n + 1].moves, goal)


def judge(before: Frame, played: tuple[Move, ...], goal: int) -> Mistake | None:
    """The gesture as a `Mistake`, or None unless another move wins clearly more often."""
    board = before.board
    deals = _possible_deals(board, ORDERS_JUDGED)
    lines = [_search(dealt, board, goal).moves for dealt in deals]
    others = Counter(line[0] for line in lines if line and line[: len(played)] != played)
    if not others:
        return None
    ((better, _),) = others.most_common(1)

    def outcomes(moves: tuple[Move, ...]) -> list[str]:
        return [
            "won"
            if line[: len(moves)] == moves
            else _search(dealt, dealt.play_all(board, moves), goal).outcome
            for dealt, line in zip(deals, lines, strict=True)
        ]

    after_played = outcomes(played)
    wins_played, wins_better = after_played.count("won"), outcomes((better,)).count("won")
    # One order more or less out of several is chance.
    if wins_better - wins_played < min(2, len(deals)):
        return None
    verdict: Literal["lost", "worse"] = "lost" if after_played == ["lost"] else "worse"
    return Mistake(
        before.n, before.at, board, played, better, verdict, len(deals), wins_played, wins_better
    )


def _possible_deals(board: Board, count: int) -> list[Deal]:
    """Deals that go on from `board`, with its unseen cards shuffled, or the only such deal."""
    seen = Counter(card for pile in board.piles for card in pile)
    unseen = sorted((Counter([*DECK, *DECK]) - seen).elements())
    shuffler = Random("".join(unseen))
    orders = (shuffler.sample(unseen, len(unseen)) for _ in range(count if board.stock > 1 else 1))
    drawn = (FACE_DOWN,) * (STOCK_SIZE - board.stock)
    return [Deal("", board, (*drawn, *order)) for order in orders]


def _search(dealt: Deal, board: Board, goal: int) -> Solution:
    limit = _NODES_AN_ORDER if dealt.board.stock > 1 else PROBE_NODES
    return first_win(dealt, start=board, goal=goal, limit=limit)
