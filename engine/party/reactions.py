"""Decides reactions: who may send one, how often, and which reach those who are racing."""

from engine.party.commands import React
from engine.party.events import Event, Reacted
from engine.party.state import REACTION_WINDOW, Party
from engine.refusal import Refusal

# The most in a window: of one person, of a match's players or its spectators, and of a party.
_A_PERSON, _A_SIDE, _A_PARTY = 5, 30, 300


def react(party: Party, command: React, at: int) -> list[Event]:
    """A spectator sees the boards, so racers get only one of their reactions in each window."""
    recent = _recent(party, at)
    own = [each for each in recent if each.player == command.player]
    if any(each.key == command.key for each in own):
        return []
    if wait_to_react(party, command, at):
        raise Refusal("rate_limited", "reacting_too_fast", "wait a moment before you react again")
    reaches_racers = command.seated or not any(each.reaches_racers for each in own)
    return [Reacted(at, *command, reaches_racers)]


def wait_to_react(party: Party, command: React, at: int) -> int:
    """Milliseconds until the reaction would be within the limits, or 0 if it is."""
    recent, side = _recent(party, at), (command.match, command.seated)
    limited = (
        ([each for each in recent if each.player == command.player], _A_PERSON),
        ([each for each in recent if (each.match, each.seated) == side], _A_SIDE),
        (recent, _A_PARTY),
    )
    waits = (sent[-most].at + REACTION_WINDOW - at for sent, most in limited if len(sent) >= most)
    return max(waits, default=0)


def _recent(party: Party, at: int) -> list[Reacted]:
    return [each for each in party.reactions if at < each.at + REACTION_WINDOW]
