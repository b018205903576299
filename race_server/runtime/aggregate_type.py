"""The pure rules that a kind of aggregate gives the runtime, and how they make a draft."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Generic, TypeVar

from msgspec import Struct

from engine.refusal import Refusal
from race_server.runtime.event_log import EventLog

State = TypeVar("State")
Command = TypeVar("Command")
Event = TypeVar("Event")

# This many due events are decided even if time is up, so that only a long run is ever split.
_AT_LEAST = 8


@dataclass(frozen=True)
class AggregateType(Generic[State, Command, Event]):
    """An aggregate's log and its rules. Every function is pure."""

    log: EventLog[State, Event]
    # Decides a command at a time, and gives the next state and the events. Raises a `Refusal`.
    advance: Callable[[State, Command, int], tuple[State, list[Event]]]
    # The same for what is due by a time without any command. It is called before and after each
    # command until it gives no events, so it can give a long run of them a few at a time.
    catch_up: Callable[[State, int], tuple[State, list[Event]]]
    # When something next happens by itself, or None for never.
    due: Callable[[State], int | None]
    # The refusal for a code that has no log.
    missing: Callable[[str], Refusal]
    # The index of this kind's leases, and whether a state has no work ahead that needs one.
    leases: str
    is_settled: Callable[[State], bool]
    # Whether a change can concern the registry's followers, given the states around its events.
    is_notable: Callable[[State, State, Sequence[Event]], bool] = lambda *_: True
    # How many of these events count for the metric `moves`.
    count_moves: Callable[[Sequence[Event]], int] = lambda events: 0


class Draft(Struct, Generic[State, Event]):
    """What has been decided and is not yet stored: the `events`, and the `state` after them."""

    state: State | None
    events: list[Event]
    # For each of the first requests: the state just after it, and its refusal if it has one.
    outcomes: list[tuple[State | None, Refusal | None]]
    # False if time ran out with more deadlines due. No command is decided before those are.
    caught_up: bool = True
    # How many commands of the next request, which has no outcome yet, are in `events` already.
    commands_done: int = 0


def make_draft(
    kind: AggregateType[State, Command, Event],
    state: State,
    requests: Iterable[Sequence[Command]],
    now: int,
    until: float,
) -> Draft[State, Event]:
    """Decides the deadlines that are due and then the requests, until `until` by `perf_counter`.

    A request's commands apply all or none. The exception is a command that sets off more events
    than there is time for, as when ghosts play a race out: the rest then follow in a later draft.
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
                    return Draft(state, events, outcomes, caught_up, done)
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
    return Draft(state, events, outcomes, caught_up)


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
