"""Applies events to the state of a tournament. Events are facts, so nothing is refused here."""

from collections.abc import Callable, Iterable
from typing import assert_never

from engine.tournament import events as ev
from engine.tournament.state import Entrant, Heat, Tournament


def fold(events: Iterable[ev.Event], state: Tournament | None = None) -> Tournament | None:
    """The state after `events`, which start a log or follow `state`."""
    for event in events:
        if state is not None:
            state = evolve(state, event)
        elif isinstance(event, ev.Created):
            state = Tournament(event, event.at, {}, event.terms, event.name)
        else:
            raise ValueError("the log does not start with the creation of a tournament")
    return state


def evolve(state: Tournament, event: ev.Event) -> Tournament:
    """The state after one more event."""
    state = state._replace(at=event.at, length=state.length + 1)
    match event:
        case ev.Entered():
            entrants = {**state.entrants, event.player: Entrant(event.name, event.level)}
            owner_name = event.name if event.player == state.owner else state.owner_name
            return state._replace(entrants=entrants, owner_name=owner_name)
        case ev.Renamed():
            return _rename(state, event)
        case ev.Edited():
            return state._replace(terms=event.terms, edits=state.edits + 1, edited_at=event.at)
        case ev.OwnerBarred():
            return state._replace(owner_barred=event.barred, paused=False)
        case ev.Left():
            return _leave(state, event)
        case ev.Began():
            return state._replace(began_at=event.at)
        case ev.Seeded():
            seeds = {x: state.entrants[x]._replace(seed=n) for n, x in enumerate(event.order, 1)}
            return state._replace(entrants=seeds, seeded=True)
        case ev.RoundDrawn():
            numbered, is_final = enumerate(event.groups, state.heats_drawn), len(event.groups) == 1
            drawn = (Heat(number, *group, is_final) for number, group in numbered)
            heats = tuple(x._replace(order=x.players) if x.is_bye else x for x in drawn)
            count = state.heats_drawn + len(heats)
            return state._replace(rounds=(*state.rounds, heats), heats_drawn=count)
        case ev.Dealt(seed=seed):
            return _each_heat(state, lambda x: x if x.deal or x.is_over else x._replace(deal=seed))
        case ev.HeatsOpened():
            return _open(state, event)
        case ev.WaitRestarted():
            return _waiting_until(state, event.starts_by)._replace(waiting_since=event.at)
        case ev.HeatsStarted():
            return _start(state, event)
        case ev.HeatEnded() | ev.WalkedOver():
            return _each_heat(state, lambda heat: _ended(heat, event))
        case ev.RoundEnded():
            return _unsealed(state)._replace(rounds_ended=event.round)
        case ev.Revealed():
            return state._replace(to_reveal=state.to_reveal.difference(event.matches))
        case ev.Paused():
            return state._replace(paused=event.paused)
        case ev.Voided():
            return _void(state, event.match)
        case ev.Finished():
            return _unsealed(state)._replace(finish=event)
        case ev.Created():
            raise ValueError("a tournament is created only once")
        case _:
            assert_never(event)


def _rename(state: Tournament, event: ev.Renamed) -> Tournament:
    if entrant := state.entrants.get(event.player):
        renamed = {event.player: entrant._replace(name=event.name)}
        state = state._replace(entrants={**state.entrants, **renamed})
    return state._replace(owner_name=event.name) if event.player == state.owner else state


def _leave(state: Tournament, event: ev.Left) -> Tournament:
    if event.removed:
        state = state._replace(removed=state.removed | {event.player})
    if state.phase == "signup":
        return state._replace(
            entrants={k: v for k, v in state.entrants.items() if k != event.player}
        )
    banned = state.banned | {event.player} if event.banned else state.banned
    return state._replace(gone=state.gone | {event.player}, banned=banned)


def _open(state: Tournament, event: ev.HeatsOpened) -> Tournament:
    """Give heats their matches, and seal them all.

    A match whose heat was dropped meanwhile is sealed too, so that the server finds and ends it.
    """
    openings = {each.heat: each for each in event.openings}

    def opened(heat: Heat) -> Heat:
        if (new := openings.get(heat.number)) is None:
            return heat
        return heat._replace(match=new.match, starts_by=new.starts_by, with_round=new.with_round)

    sealed = state.sealed.union(each.match for each in event.openings)
    state = _each_heat(state, opened)._replace(sealed=sealed, waiting_since=event.at)
    if state.starts_by is not None:
        state = _waiting_until(state, state.starts_by)
    return state if state.open_heats else _unsealed(state)


def _waiting_until(state: Tournament, starts_by: int) -> Tournament:
    return _each_heat(
        state, lambda x: x._replace(starts_by=starts_by) if x.is_waiting and x.match else x
    )


def _start(state: Tournament, event: ev.HeatsStarted) -> Tournament:
    present = iter(event.present)
    return _each_heat(
        state,
        lambda x: (
            x._replace(starts_at=event.starts_at, present=next(present)) if x.is_waiting else x
        ),
    )


def _ended(heat: Heat, event: ev.HeatEnded | ev.WalkedOver) -> Heat:
    if isinstance(event, ev.HeatEnded) and heat.match == event.match:
        heat = heat._replace(is_tied=event.is_tied, is_earned=event.is_earned)
        return heat._replace(order=event.order, ended_at=event.at)
    if isinstance(event, ev.WalkedOver) and heat.number == event.heat:
        return heat._replace(order=event.order, ended_at=event.at, is_unraced=True)
    return heat


def _void(state: Tournament, code: str) -> Tournament:
    kept = next(n for n, heats in enumerate(state.rounds, 1) if any(x.match == code for x in heats))
    number = state.heats_drawn
    state = state._replace(
        rounds=state.rounds[:kept],
        rounds_ended=kept - 1,
        heats_drawn=number + 1,
        voided=state.voided | {code},
        finish=None,
    )
    return _each_heat(
        state, lambda x: Heat(number, x.players, x.advance, x.is_final) if x.match == code else x
    )


def _unsealed(state: Tournament) -> Tournament:
    return state._replace(sealed=frozenset(), to_reveal=state.to_reveal | state.sealed)


def _each_heat(state: Tournament, change: Callable[[Heat], Heat]) -> Tournament:
    """Only the latest round ever changes."""
    return state._replace(rounds=(*state.rounds[:-1], tuple(map(change, state.latest_round))))
