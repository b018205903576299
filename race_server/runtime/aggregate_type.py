"""What a kind of aggregate, such as a match, gives the runtime so that it can be run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from race_server.runtime.event_log import EventLog

State = TypeVar("State")
Command = TypeVar("Command")
Event = TypeVar("Event")


@dataclass(frozen=True)
class AggregateType(Generic[State, Command, Event]):
    """Its log and its rules. Every function is pure."""

    log: EventLog[State, Event]
    # Decides a command at a time, and gives the next state and the events. Raises a `Refusal`.
    advance: Callable[[State, Command, int], tuple[State, list[Event]]]
    # The same for what is due by a time without any command. It is called before and after each
    # command until it gives no events, so it can give a long run of them a few at a time.
    catch_up: Callable[[State, int], tuple[State, list[Event]]]
    # When something next happens by itself, or None for never.
    due: Callable[[State], int | None]
    # The index of this kind's leases, and whether a state has no work ahead that needs one.
    leases: str
    is_settled: Callable[[State], bool]
    # Whether the change from one state to the next can concern the registry's followers.
    is_notable: Callable[[State, State], bool] = lambda before, after: True
    # How many of these events count for the metric `moves`.
    count_moves: Callable[[Sequence[Event]], int] = lambda events: 0
