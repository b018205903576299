"""A strategy that follows the game's own hints: the one to beat."""

from engine import Hints

choose = Hints().next
