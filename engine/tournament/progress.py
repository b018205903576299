"""What a tournament is, how it stands, and what a player is to do next, as sentences."""

from engine.sentences import Sentence, say
from engine.tournament.results import VERDICTS, Fate
from engine.tournament.state import Heat, Tournament
from engine.tournament.terms import Terms


def format_of(terms: Terms) -> Sentence:
    size = terms.heat_size
    if size == 2:
        return say("format_knockout", "A knockout, one against one.")
    if terms.advance == 1:
        return say("format_winner_through", "Heats of {size}: the winner goes through.", size=size)
    return say(
        "format_best_through",
        "Heats of {size}: the best {advance} go through.",
        size=size,
        advance=terms.advance,
    )


def stake_of(heat: Heat) -> Sentence:
    if heat.is_final:
        return say("stake_champion", "The winner is the champion.")
    if heat.advance == 1:
        return say("stake_winner", "The winner goes through.")
    return say("stake_best", "The best {advance} go through.", advance=heat.advance)


def stage_of(state: Tournament) -> Sentence:
    if state.finish:
        return say("stage_over", "The tournament is over.")
    if state.phase == "signup" and state.terms.starts_at is None:
        return say("stage_sign_up", "The sign-up is open until the organiser starts it.")
    if state.phase == "signup":
        return say("stage_sign_up_timed", "The sign-up is open until the start.")
    if state.is_on_hold:
        return say("stage_on_hold", "The next round waits for the organiser.")
    if all(heat.is_waiting for heat in state.open_heats):
        return say("stage_waiting", "The round starts when all are in, or when the break ends.")
    if state.paused:
        return say("stage_racing_then_pause", "The round is being raced. A pause follows it.")
    return say("stage_racing", "The round is being raced.")


def standing_of(state: Tournament, fate: Fate, heat: Heat | None) -> Sentence:
    """For an entrant. `heat` is the one that they are to race, if it is open."""
    if state.phase == "signup":
        return say("you_have_entered", "You are in. Be here at the start, to go to your heat.")
    if heat is None:
        return VERDICTS[fate]
    if len(state.remaining(heat)) <= heat.advance:
        return say(
            "you_have_a_walkover",
            "You have nobody to beat: start your heat, and you may resign and still win it.",
        )
    if heat.is_waiting:
        return say("your_heat_is_open", "Your heat is open. All heats of the round start together.")
    return say("your_heat_is_on", "Your heat is under way.")
