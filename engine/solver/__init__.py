"""Search: winning lines, hints, bots and the review of a race."""

from engine.solver.bots import bot_line
from engine.solver.hints import Hints, hint_line
from engine.solver.reviewing import Review, review
from engine.solver.solving import Solution, first_win, solve

__all__ = ["Hints", "Review", "Solution", "bot_line", "first_win", "hint_line", "review", "solve"]
