"""Finds the aggregates of one kind by their codes, and tells their followers of changes."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from typing import Generic

from msgspec import Struct

from engine.refusal import Refusal
from race_server.runtime.aggregate import Aggregate, AggregateServices, unavailable
from race_server.runtime.aggregate_type import AggregateType, Command, Event, State
from race_server.runtime.event_log import NeedsUpgrade
from race_server.runtime.expiring_index import ExpiringIndex
from race_server.runtime.follower import Follower
from race_server.runtime.sources import depend_on
from race_server.store import EMPTY, Append, Head, Page, Store
from race_server.store.base import ChosenLogs
from race_server.support.pacing import gather_in_turns, take_turn

# Logs that are loaded at one time. More would take every connection to the store from moves.
LOADED_AT_ONCE = 8
# Seconds after which a slow load stops holding up the next ones.
LOAD_PATIENCE = 1.0
# Checking a crowd's sessions holds up moves, so it is done less often the larger the crowd is.
_SESSIONS_A_SECOND = 500
# Milliseconds for which other nodes leave a reserved lease alone.
_RESERVED_FOR = 10_000


class Change(Struct, Generic[State]):
    """An aggregate's new state, which the store may not have confirmed yet.

    `before` is None if the aggregate has just been loaded, or its lease taken over.
    """

    before: State | None
    state: State
    is_leased: bool


class Registry(Generic[State, Command, Event]):
    """Holds the aggregates that are in this node's memory, and loads others when asked."""

    def __init__(
        self,
        kind: AggregateType[State, Command, Event],
        services: AggregateServices,
        listened_to: ChosenLogs,
    ) -> None:
        self.kind = kind
        # The aggregates with work ahead, and those whose lease `LeaseKeeper` has yet to write.
        self.leased: set[Aggregate[State, Command, Event]] = set()
        self.to_claim: set[Aggregate[State, Command, Event]] = set()
        self._held: dict[str, Aggregate[State, Command, Event]] = {}
        self._services = services
        self._sweeps_made = 0
        self._listened_to = listened_to
        self._followers: dict[
            Follower[Aggregate[State, Command, Event]], Callable[[Change[State]], object]
        ] = {}
        self._sweeps: dict[
            Follower[Aggregate[State, Command, Event]],
            Callable[[Aggregate[State, Command, Event], State], object],
        ] = {}
        self._corrections: Callable[..., Iterable[Command]] = lambda aggregate, state: ()

    def __iter__(self) -> Iterator[Aggregate[State, Command, Event]]:
        return iter(list(self._held.values()))

    def __len__(self) -> int:
        return len(self._held)

    def open(self, code: str, *, in_use: bool = True) -> Aggregate[State, Command, Event]:
        """The aggregate for a code. Ask it something at once: an idle one may be dropped."""
        aggregate = self._held.get(code)
        if aggregate is None:
            aggregate = self._held[code] = Aggregate(self.kind, code, self._services)
            self._listened_to.add(aggregate.log)
        if in_use:
            aggregate.used_at = self._services.clock()
        depend_on(aggregate.log)
        return aggregate

    async def reserve_lease(self, code: str) -> None:
        """Call it before the event that gives an aggregate work ahead, in case this node dies."""
        services = self._services
        await set_lease(services.store, self.kind.leases, code, services.clock() + _RESERVED_FOR)

    async def create(self, code: str, entries: Sequence[bytes]) -> State:
        """Starts a log, and gives its state without reading it back.

        If another node has started it first, this gives that state, as `find` would.
        """
        log = self.kind.log
        (head,) = await self._services.store.append([Append(log.name(code), EMPTY, entries)])
        if isinstance(head, Head):
            state = await log.fold_page(Page(entries, head, more=False), None)
            if state is not None and self.open(code).begin(state, head):
                return state
        # After a failure too, only the log knows whether the append got through.
        if (state := await self.find(code)) is None:
            raise unavailable()
        return state

    async def find(self, code: str) -> State | None:
        """The state as it is now, or None if there is no such log."""
        try:
            return await self.open(code).ask()
        except Refusal as refusal:
            if refusal.code == "not_found":
                return None
            raise

    async def find_readable(self, code: str) -> State | None:
        """As `find`, but gives None for a log that is damaged or from a newer version."""
        try:
            return await self.find(code)
        except Refusal as refusal:
            if refusal.code == "damaged":
                return None
            raise

    async def find_unless_lost(self, code: str) -> State | None:
        """As `find`, but gives None for a damaged log. A newer version's is still refused."""
        try:
            return await self.find(code)
        except Refusal as refusal:
            if refusal.code != "damaged" or isinstance(refusal, NeedsUpgrade):
                raise
        return None

    async def find_confirmed(self, code: str) -> State | None:
        """As `find_unless_lost`, but spares the store a call if the state here is confirmed."""
        while not ((held := self.held(code)) and held.is_confirmed):
            if await self.find_unless_lost(code) is None:
                return None
        return held.state

    def held(self, code: str) -> Aggregate[State, Command, Event] | None:
        """The aggregate, if it is in memory."""
        return self._held.get(code)

    def drop(self, aggregate: Aggregate[State, Command, Event]) -> None:
        del self._held[aggregate.code]
        aggregate.close()
        self._listened_to.discard(aggregate.log)

    def follow(
        self,
        policy: Callable[
            [dict[Aggregate[State, Command, Event], State]],
            Awaitable[Iterable[Aggregate[State, Command, Event]] | None],
        ],
        *,
        when: Callable[[Change[State]], object] = lambda change: False,
        every_second: Callable[[Aggregate[State, Command, Event], State], object] | None = None,
    ) -> Follower[Aggregate[State, Command, Event]]:
        """Starts a `Follower` whose policy gets aggregates in batches, with their confirmed states.

        `when` picks the changes that wake it, and `every_second` picks from all that is in memory.
        The state that the policy gets can be another by then. An aggregate stays in memory, and
        keeps its lease, until the policy has finished with it.
        """

        async def confirm_and_apply(
            aggregates: list[Aggregate[State, Command, Event]],
        ) -> list[Aggregate[State, Command, Event]]:
            states = {x: x.state for x in aggregates if x.state is not None and x.is_confirmed}
            unconfirmed = [x for x in aggregates if x not in states]
            unfinished: list[Aggregate[State, Command, Event]] = []
            answers = await ask_all((each, ()) for each in unconfirmed)
            for aggregate, answer in zip(unconfirmed, answers, strict=True):
                if not isinstance(answer, Refusal):
                    states[aggregate] = answer
                elif is_unavailable(answer):
                    unfinished.append(aggregate)
            return [*unfinished, *((states and await policy(states)) or ())]

        follower = Follower(confirm_and_apply, self._services.tasks, self._services.store_failed)
        self._followers[follower] = when
        if every_second:
            self._sweeps[follower] = every_second
        return follower

    def follow_each(
        self,
        policy: Callable[[Aggregate[State, Command, Event], State], Awaitable[None]],
        *,
        when: Callable[[Change[State]], object] = lambda change: False,
        every_second: Callable[[Aggregate[State, Command, Event], State], object] | None = None,
    ) -> Follower[Aggregate[State, Command, Event]]:
        """As `follow`, for a policy that takes one aggregate. A failure holds up no other.

        After a refusal it is tried again only if the store was unavailable. Any other refusal means
        that a log has moved on or is damaged.
        """

        async def apply_to_each(
            states: dict[Aggregate[State, Command, Event], State],
        ) -> list[Aggregate[State, Command, Event]]:
            unfinished: list[Aggregate[State, Command, Event]] = []

            async def apply(aggregate: Aggregate[State, Command, Event]) -> None:
                try:
                    await policy(aggregate, states[aggregate])
                except Exception as error:
                    follower.report(error)
                    if is_unavailable(error) or not isinstance(error, Refusal):
                        unfinished.append(aggregate)

            await gather_in_turns(apply, states)
            return unfinished

        follower = self.follow(apply_to_each, when=when, every_second=every_second)
        return follower

    def correct_each_second(
        self, corrections: Callable[[Aggregate[State, Command, Event], State], Iterable[Command]]
    ) -> None:
        """Submits the commands that `corrections` finds for each aggregate in memory.

        A busy aggregate is passed over, since its own requests may be about to put it right.
        """
        self._corrections = corrections

    def has_follower_behind(self, aggregate: Aggregate[State, Command, Event]) -> bool:
        """Whether some follower has yet to finish with the aggregate's latest change."""
        return any(follower.is_behind(aggregate) for follower in self._followers)

    def changed(self, aggregate: Aggregate[State, Command, Event], before: State | None) -> None:
        """Wakes the followers of an aggregate that has been loaded, or has changed notably."""
        if (state := aggregate.state) is None:
            return
        if not self.kind.is_settled(state):
            self.leased.add(aggregate)
            self.to_claim.add(aggregate)
        change = Change(before, state, aggregate in self.leased)
        for follower, is_concerned in self._followers.items():
            if is_concerned(change):
                follower.wake(aggregate)

    async def sweep(self) -> None:
        """Once a second: wakes the followers that wait for something other than a change."""
        self._sweeps_made += 1
        for aggregate in self:
            await take_turn()
            if aggregate.state is not None and not aggregate.damage:
                for follower, is_concerned in self._sweeps.items():
                    if is_concerned(aggregate, aggregate.state):
                        follower.wake(aggregate)
                seconds_apart = 1 + len(aggregate.present) // _SESSIONS_A_SECOND
                if aggregate.idle and self._sweeps_made % seconds_apart == 0:
                    self._correct(aggregate, aggregate.state)

    def _correct(self, aggregate: Aggregate[State, Command, Event], state: State) -> None:
        if commands := [*self._corrections(aggregate, state)]:
            aggregate.submit(commands)


async def set_lease(store: Store, index: str, code: str, lapses_at: int = 0) -> None:
    """Makes some node's `LeaseKeeper` load an aggregate at that time, and do its work."""
    await ExpiringIndex(store, index).put({code: None}, lapses_at)


async def ask_all(
    requests: Iterable[tuple[Aggregate[State, Command, Event], Sequence[Command]]],
) -> list[State | Refusal]:
    """Submits all requests, so that they share a commit, and gives their answers in order.

    It pauses after every few aggregates that have to be loaded. So pass a generator that opens
    them: one that is open and idle may be dropped meanwhile.
    """
    answers, loading = [], []
    for aggregate, commands in requests:
        answers.append(aggregate.answer_to(commands))
        if aggregate.state is None:
            loading.append(answers[-1])
        if len(loading) == LOADED_AT_ONCE:
            await asyncio.wait(loading, timeout=LOAD_PATIENCE)
            loading = []
        await take_turn()
    return [await answer for answer in answers]


def is_unavailable(answer: object) -> bool:
    """Whether an answer is the one kind of refusal that asking again can cure."""
    return isinstance(answer, Refusal) and answer.code == "unavailable"
