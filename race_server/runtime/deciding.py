"""Decides as much of an aggregate's deadlines and requests as a slice of time allows."""

from collections.abc import Iterable, Sequence
from time import perf_counter
from typing import Generic

from msgspec import Struct

from engine.refusal import Refusal
from race_server.runtime.aggregate_type import AggregateType, Command, Event, State

# Events that a catch-up gives however late it is, so that only a long one is ever cut short.
_AT_LEAST = 8


class Decided(Struct, Generic[State, Event]):
    """`outcomes` are those of the first requests, and `commands_done` counts into the next.

    Unless it is `caught_up`, more is due, and no command can be decided before that is.
    """

    state: State
    events: list[Event]
    outcomes: list[tuple[State | None, Refusal | None]]
    caught_up: bool
    commands_done: int = 0


def decide_slice(
    kind: AggregateType[State, Command, Event],
    state: State,
    requests: Iterable[Sequence[Command]],
    now: int,
    until: float,
) -> Decided[State, Event]:
    """A request's commands apply all or none, unless one sets off more than the slice can hold.

    That is a race whose ghosts play out. The request's later commands then come after the finish.
    """
    events: list[Event] = []
    outcomes: list[tuple[State | None, Refusal | None]] = []
    state, caught_up = _catch_up(kind, state, events, now, until)
    for commands in requests:
        if not caught_up or (outcomes and perf_counter() > until):
            break
        before, count = state, len(events)
        try:
            for done, command in enumerate(commands):
                if not caught_up:
                    return Decided(state, events, outcomes, caught_up, done)
                state, caused = kind.advance(state, command, now)
                events += caused
                state, caught_up = _catch_up(kind, state, events, now, until)
        except Refusal as refusal:
            state = before
            del events[count:]
            # Its traceback would lead back to `outcomes`, which is a reference cycle.
            outcomes.append((state, refusal.with_traceback(None)))
        else:
            outcomes.append((state, None))
    return Decided(state, events, outcomes, caught_up)


def _catch_up(
    kind: AggregateType[State, Command, Event],
    state: State,
    events: list[Event],
    now: int,
    until: float,
) -> tuple[State, bool]:
    """Adds what is due to `events`. Gives the state after it, and whether that was all."""
    state, due = kind.catch_up(state, now)
    enough = len(events) + _AT_LEAST
    while due:
        events += due
        if len(events) >= enough and perf_counter() > until:
            return state, False
        state, due = kind.catch_up(state, now)
    return state, True
