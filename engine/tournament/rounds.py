"""A tournament's rounds and heats as they are shown: how many there are, and their names."""

from typing import Literal

from engine.sentences import Sentence, say
from engine.tournament.draw import heat_counts
from engine.tournament.state import Heat, Tournament

HeatStatus = Literal["bye", "waiting", "racing", "raced", "walkover", "empty", "called_off"]


def rounds_shown(state: Tournament) -> tuple[tuple[Heat, ...], ...]:
    """A round shows once its heats have their matches, or need none."""
    latest = state.latest_round
    is_open = state.sealed or any(x.match for x in latest) or all(x.is_over for x in latest)
    return state.rounds if is_open else state.rounds[:-1]


def heats_planned(state: Tournament) -> list[int]:
    """For each round, how many heats and byes it has, or will have if nobody else forfeits."""
    finish = state.finish
    drawn = [len(heats) for heats in (rounds_shown(state) if finish else state.rounds)]
    if drawn[-1:] == [1] or (finish and (finish.cancelled or finish.reason != "no_champion")):
        return drawn
    coming = len(state.field)
    for heat in state.open_heats:
        coming -= max(0, len(state.remaining(heat)) - heat.advance)
    ahead = heat_counts(coming, state.terms.heat_size, state.terms.advance)
    # However few are left, the current round does not become the final.
    return [*drawn, *(ahead or [1] * bool(drawn))]


def round_name(state: Tournament, number: int, heats: int) -> Sentence:
    """A round is named by its own draw, so no later forfeit renames it."""
    is_knockout = state.terms.heat_size == 2
    if heats == 1:
        return say("round_final", "Final")
    if is_knockout and heats == 2:
        return say("round_semi_finals", "Semi-finals")
    if is_knockout and heats == 4:
        return say("round_quarter_finals", "Quarter-finals")
    return say("round_numbered", "Round {round}", round=number)


def heat_name(state: Tournament, number: int, heats: int, nth: int | None) -> Sentence:
    """`nth` counts the round's heats from 1, without its byes. It is None for a bye."""
    is_knockout = state.terms.heat_size == 2
    if nth is None:
        return say("heat_bye", "Bye")
    if heats == 1:
        return say("round_final", "Final")
    if is_knockout and heats == 2:
        return say("heat_semi_final", "Semi-final {heat}", heat=nth)
    if is_knockout and heats == 4:
        return say("heat_quarter_final", "Quarter-final {heat}", heat=nth)
    return say("heat_numbered", "Round {round}, heat {heat}", round=number, heat=nth)


def heat_status(state: Tournament, heat: Heat) -> HeatStatus:
    if heat.is_bye:
        return "bye"
    if heat.is_over:
        return "walkover" if heat.is_walkover else "raced" if heat.order else "empty"
    if state.finish:
        return "called_off"
    return "waiting" if heat.is_waiting else "racing"


def featured_heat(state: Tournament) -> Heat | None:
    """The heat to watch: the one that started with the most people, or one that expects some."""
    lasting = (
        heat
        for heat in state.open_heats
        # Heats of bots alone are over in a moment.
        if heat.match
        and heat.present != 0
        and any(not state.entrants[x].level for x in state.remaining(heat))
    )
    return max(lasting, key=lambda heat: heat.present or 0, default=None)
