"""Finds the match that a request names."""

from engine.race import Race
from engine.race.commands import Command
from race_server.gateway.caller import Caller
from race_server.gateway.inputs import checked_code
from race_server.matches.match_log import MATCH_LOG
from race_server.matches.match_type import MatchAggregate, Matches

_PREFIX = MATCH_LOG.prefix


def is_in_match(caller: Caller, code: str) -> bool:
    """Whether the caller has joined or watched the match, and has not left it."""
    return _PREFIX + code in caller.topics


def named_match(matches: Matches, caller: Caller, text: str) -> MatchAggregate:
    """Opens a match. An address that has tried too many wrong codes gets only its own matches."""
    if topic := caller.topics.get(_PREFIX + text):
        return topic.aggregate
    code = checked_code(text)
    held = matches.held(code)
    has_seat = held and held.state and held.state.seat_of(caller.player)
    if not (has_seat or is_in_match(caller, code)):
        caller.require_few_wrong_codes()
    return matches.open(code)


async def ask_match(matches: Matches, caller: Caller, text: str, *commands: Command) -> Race:
    return await named_match(matches, caller, text).ask(*commands)
