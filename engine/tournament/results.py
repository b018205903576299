"""What a tournament's results mean, for everyone and for each player, as sentences."""

from collections import Counter
from typing import Literal, assert_never

from engine.outcome import Outcome
from engine.sentences import Sentence, say
from engine.tournament.places import places
from engine.tournament.state import Heat, Tournament

# What has become of a player in one heat, or in the whole tournament.
Fate = Literal[
    "in",
    "bye",
    "through",
    "through_by_walkover",
    "champion",
    "champion_by_walkover",
    "out",
    "absent",
    "withdrew",
    "removed",
    "banned",
    "called_off",
]

RESULTS: dict[Fate, Sentence] = {
    "in": say("entrant_in", "In"),
    "bye": say("entrant_bye", "Through on a bye"),
    "through": say("entrant_through", "Through"),
    "through_by_walkover": say("entrant_through_by_walkover", "Through by walkover"),
    "champion": say("entrant_champion", "Champion"),
    "champion_by_walkover": say("entrant_champion_by_walkover", "Champion by walkover"),
    "out": say("entrant_out", "Out"),
    "absent": say("entrant_absent", "Did not come"),
    "withdrew": say("entrant_withdrew", "Withdrew"),
    "removed": say("entrant_removed", "Removed by the organiser"),
    "banned": say("entrant_banned", "Removed by the server's operator"),
    "called_off": say("entrant_called_off", "Called off"),
}
# The same, told to the player themselves.
VERDICTS: dict[Fate, Sentence] = {
    "in": say("you_are_in", "You are in. Your heat is still to open."),
    "bye": say("you_have_a_bye", "You have a bye, and are through to the next round."),
    "through": say("you_are_through", "You are through!"),
    "through_by_walkover": say("you_are_through_by_walkover", "You are through by walkover."),
    "champion": say("you_are_champion", "You are the champion!"),
    "champion_by_walkover": say("you_are_champion_by_walkover", "You win by walkover."),
    "out": say("you_are_out", "You are out."),
    "absent": say("you_were_absent", "You are out: you did not come to your heat."),
    "withdrew": say("you_withdrew", "You are out: you have withdrawn."),
    "removed": say("you_were_removed", "You are out: the organiser removed you."),
    "banned": say("you_were_banned", "You are out: this server's operator removed you."),
    "called_off": say("you_were_called_off", "The tournament was called off."),
}
_SHARED = say("entrant_shares_place", "Out, sharing the place")
_TIE = say("heat_tie", "A tie goes to the better seed.")


def fate_in(state: Tournament, heat: Heat, player: str) -> Fate:
    """What one heat means for a player who was drawn in it."""
    if player in heat.advanced:
        if heat.is_bye:
            return "bye"
        if heat.is_final:
            return "champion_by_walkover" if heat.is_walkover else "champion"
        return "through_by_walkover" if heat.is_walkover else "through"
    if player in (heat.order or ()):
        return "out"
    unplaced: Fate = "absent" if heat.is_over else "called_off" if state.finish else "in"
    return departure(state, player) or unplaced


def departure(state: Tournament, player: str) -> Fate | None:
    """How a player left, if they did."""
    if player in state.removed:
        return "removed"
    if player in state.gone:
        return "banned" if player in state.banned else "withdrew"
    return None


def fates(state: Tournament) -> dict[str, Fate]:
    """How each entrant stands in the whole tournament."""
    latest: dict[str, Fate] = dict.fromkeys(state.entrants, "in")
    for heats in state.rounds:
        latest |= {x: fate_in(state, heat, x) for heat in heats for x in heat.players}
    for player in state.field if state.finish else ():
        if state.cancelled:
            latest[player] = "called_off"
        elif latest[player] != "champion":
            # Format 2 drew no final for the last player left.
            latest[player] = "champion_by_walkover"
    return {player: departure(state, player) or fate for player, fate in latest.items()}


def outcome(state: Tournament) -> Outcome | None:
    """None until the finish."""
    if state.finish is None:
        return None
    ended, table = fates(state), places(state)
    sharing = Counter(row.place for row in table)
    shared = {row.player for row in table if sharing[row.place] > 1 and ended[row.player] == "out"}
    results = {x: _SHARED if x in shared else RESULTS[fate] for x, fate in ended.items()}
    winners = [] if state.cancelled else state.field
    reasons = [] if winners else [_why_no_champion(state)]
    if winners and ended[winners[0]] == "champion_by_walkover":
        reasons.append(say("tournament_no_rival", "No rival was left to race the final."))
    elif winners and state.latest_round[0].is_tied:
        reasons.append(_TIE)
    if shared:
        reasons.append(
            say(
                "tournament_shared_places",
                "Players who went out in the same round, with the same place in their heats, "
                "share a place.",
            )
        )
    if winners:
        headline = _champion(state, winners[0], ended[winners[0]] != "champion")
    elif state.cancelled and state.finish.reason != "nobody_came":
        headline = say("tournament_called_off", "The tournament was called off")
    else:
        headline = say("tournament_no_champion", "There is no champion")
    return Outcome(winners, [], headline, reasons, results)


def heat_outcome(state: Tournament, heat: Heat) -> Outcome | None:
    """Its winners are those who go through. None while the heat is open."""
    if not (heat.is_over or state.finish):
        return None
    results = {x: RESULTS[fate_in(state, heat, x)] for x in heat.players}
    reasons = [_TIE] if heat.is_tied else []
    if not heat.is_over:
        reasons.append(_why_no_champion(state))
    elif heat.is_walkover:
        reasons.append(say("heat_no_rival", "The other players did not come, or have left."))
    return Outcome(list(heat.advanced), [], _heat_headline(state, heat), reasons, results)


def _heat_headline(state: Tournament, heat: Heat) -> Sentence:
    names = [state.entrants[x].name for x in heat.advanced]
    if not heat.is_over:
        return say("heat_called_off", "This heat was called off")
    if not names:
        return say("heat_empty", "Nobody came to this heat")
    if heat.is_bye:
        return say("heat_has_bye", "{name} has a bye", name=names[0])
    if heat.is_final:
        return _champion(state, heat.advanced[0], heat.is_walkover)
    if heat.is_walkover:
        return say("heat_walkover", "A walkover for {names}", names=names)
    if len(names) == 1:
        return say("heat_one_through", "{name} goes through", name=names[0])
    return say("heat_several_through", "{names} go through", names=names)


def _champion(state: Tournament, player: str, by_walkover: bool) -> Sentence:
    name = state.entrants[player].name
    if by_walkover:
        return say("tournament_won_by_walkover", "{name} is the champion by walkover", name=name)
    return say("tournament_won", "{name} is the champion", name=name)


def _why_no_champion(state: Tournament) -> Sentence:
    assert state.finish is not None
    match reason := state.finish.reason:
        case "organiser":
            return say("tournament_ended_by_organiser", "The organiser called the tournament off.")
        case "operator":
            return say("tournament_ended_by_operator", "The server's operator ended it.")
        case "too_few":
            return say("tournament_too_few", "Fewer than two had entered by the start.")
        case "abandoned":
            return say("tournament_abandoned", "Nothing had happened in it for 90 days.")
        case "nobody_came":
            return say("tournament_nobody_came", "Nobody came to race.")
        case "no_champion" | "champion" | None:
            if state.cancelled:
                return say("tournament_no_places", "It has no places.")
            return say("tournament_nobody_left", "Those who were still in did not come, or left.")
        case _:
            assert_never(reason)
