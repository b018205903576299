"""Finds the match that a request names."""

from engine.race import Race
from engine.race.commands import Command
from race_server.gateway.caller import Caller
from race_server.gateway.inputs import checked_code
from race_server.matches.match_type import MatchAggregate, Matches


def named_match(matches: Matches, caller: Caller, text: str) -> MatchAggregate:
    """An address that has tried too many wrong codes waits, except for its own seats."""
    if caller.follows(text):
        return caller.entered[text]
    code = checked_code(text)
    held = matches.held(code)
    if not (code in caller.entered or (held and held.state and held.state.seat_of(caller.player))):
        caller.require_few_wrong_codes()
    return matches.open(code)


async def ask_match(matches: Matches, caller: Caller, text: str, *commands: Command) -> Race:
    return await named_match(matches, caller, text).ask(*commands)
