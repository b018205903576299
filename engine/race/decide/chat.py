"""The rules of chat, for a party and for the records of older matches that had their own."""

from collections.abc import Sequence

from engine.race import commands as cmd
from engine.race import events as ev
from engine.race.decide.players import is_participant, require_not_removed
from engine.race.settings import MINUTE_MS, RaceLimits
from engine.race.state import Race
from engine.refusal import Refusal
from engine.text import clean_text


def say(race: Race, command: cmd.Say, at: int, limits: RaceLimits) -> list[ev.Event]:
    text = clean_text(command.text)
    require_not_removed(race, command.player)
    own = [line for line in race.info.chat if line.player == command.player]
    if command.key is not None and any(line.key == command.key for line in own):
        return []
    require_may_be_heard(race, command.player)
    require_may_say(text, len(own), [line.at for line in own], at, limits)
    return [ev.Said(at, command.player, clean_text(command.name), text, command.key)]


def require_may_be_heard(race: Race, player: str) -> None:
    """Spectators see the boards, so racers must not hear from them."""
    if race.info.phase == "racing" and not is_participant(race, player):
        raise Refusal(
            "forbidden", "chat_after_race", "spectators can chat again once the race is over"
        )


def require_may_say(
    text: str, lines: int, times: Sequence[int], at: int, limits: RaceLimits
) -> None:
    """Enforce one sender's chat limits, given their count of `lines` and their latest `times`."""
    if not text:
        raise Refusal("bad_request", "empty_chat_line", "the chat line is empty")
    if lines >= limits.chat_lines:
        raise Refusal(
            "limit",
            "too_many_chat_lines",
            "a player says {most} chat lines a match at most",
            most=limits.chat_lines,
        )
    if len(times) >= limits.chat_rate and at < times[-limits.chat_rate] + MINUTE_MS:
        raise Refusal(
            "rate_limited", "chat_too_fast", "you are chatting too fast (limit chat_rate)"
        )
