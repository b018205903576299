"""The parts of a match's state, which the protocol defines, for programs to import."""

from engine.race.state import Phase
from race_server.protocol.state import ChatLine, Player, Settings, TeamRow

__all__ = ["ChatLine", "Phase", "Player", "Settings", "TeamRow"]
