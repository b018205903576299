"""Asks many aggregates at once, so that their commands share a commit."""

import asyncio
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from engine.refusal import Refusal
from race_server.runtime.aggregate import Aggregate
from race_server.runtime.aggregate_type import Command, Event, State
from race_server.support.pacing import take_turn

# More would take every connection to the store, and moves would wait behind them.
LOADED_AT_ONCE = 8
# Seconds after which a slow load stops holding up the next ones.
LOAD_PATIENCE = 1.0


def submit(
    aggregate: Aggregate[State, Command, Event], commands: Sequence[Command]
) -> asyncio.Future[State | Refusal]:
    """Gives a future for the confirmed state just after the commands, or for their refusal."""
    answer: asyncio.Future[State | Refusal] = asyncio.get_running_loop().create_future()
    aggregate.submit(commands, partial(_resolve, answer))
    return answer


async def ask_all(
    requests: Iterable[tuple[Aggregate[State, Command, Event], Sequence[Command]]],
) -> list[State | Refusal]:
    """Submits all requests, and gives their answers in order.

    It pauses after every few aggregates that have to be loaded. So pass a generator that opens
    them: one that is open and idle may be dropped meanwhile.
    """
    answers, loading = [], []
    for aggregate, commands in requests:
        answers.append(submit(aggregate, commands))
        if aggregate.state is None:
            loading.append(answers[-1])
        if len(loading) == LOADED_AT_ONCE:
            await asyncio.wait(loading, timeout=LOAD_PATIENCE)
            loading = []
        await take_turn()
    return [await answer for answer in answers]


def is_unavailable(answer: object) -> bool:
    """Whether it is the one kind of refusal that asking again can cure."""
    return isinstance(answer, Refusal) and answer.code == "unavailable"


def _resolve(answer: asyncio.Future[Any], state: object, refusal: Refusal | None) -> None:
    if not answer.done():
        answer.set_result(refusal or state)
