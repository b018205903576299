"""The indexes that follow from tournaments' logs: each player's own, and the finished ones."""

from engine.refusal import Refusal
from engine.tournament import Tournament
from race_server.runtime.registry import set_lease
from race_server.runtime.sources import Stamp, depend_on, new_stamps
from race_server.store import Row, Store
from race_server.support import logger
from race_server.support.clock import Clock
from race_server.tournaments.tournament_type import TOURNAMENT_LEASES, TOURNAMENT_LOG

_FINISHED = "finished-tournaments"


async def note_entry(store: Store, player: str, state: Tournament) -> None:
    await _note(store, [_own(player)], state)


async def note_entries(store: Store, state: Tournament) -> None:
    """The same for the owner and all entrants."""
    await _note(store, list(map(_own, (state.owner, *state.entrants))), state)


async def _note(store: Store, indexes: list[str], state: Tournament) -> None:
    rows = [Row(state.code, state.terms.starts_at or state.at)]
    await store.put_each(dict.fromkeys(indexes, rows) | new_stamps(*indexes))


async def forget_entry(store: Store, player: str, code: str) -> None:
    await store.remove(_own(player), [code])


async def entered(store: Store, player: str, limit: int) -> list[str]:
    """The codes of those that a player has owned or entered, the latest to start first."""
    depend_on(Stamp.of(_own(player)))
    return [row.member for row in await store.rows(_own(player), limit=limit, descending=True)]


async def note_finish(store: Store, state: Tournament) -> None:
    await store.put(_FINISHED, [Row(state.code, state.at)])


async def rebuild_tournaments(store: Store) -> list[str]:
    """Make these indexes anew from the logs. Gives the codes of those that are damaged."""
    damaged = []
    for name in [name async for name in store.log_names(TOURNAMENT_LOG.prefix)]:
        code = name.removeprefix(TOURNAMENT_LOG.prefix)
        try:
            state, _ = await TOURNAMENT_LOG.load(store, code)
        except Refusal:
            damaged.append(code)
            continue
        if state:
            await note_entries(store, state)
            # Whichever node takes the lease carries on, or notes the finish.
            await set_lease(store, TOURNAMENT_LEASES, code)
    return damaged


class TournamentRetention:
    """Deletes the tournaments that finished more than `period` milliseconds ago."""

    def __init__(self, store: Store, clock: Clock, period: int) -> None:
        self._store = store
        self._clock = clock
        self._period = period

    async def delete_finished(self) -> None:
        """A page of them at each call. A final can be raced again, so the log decides."""
        store, since = self._store, self._clock() - self._period
        for row in await store.rows(_FINISHED, up_to=since):
            try:
                state, _ = await TOURNAMENT_LOG.load(store, row.member)
            except Refusal:
                state = None
            if state and state.finish and state.at <= since:
                for player in (state.owner, *state.entrants):
                    await forget_entry(store, player, state.code)
                await store.delete_log(TOURNAMENT_LOG.name(state.code))
                logger.info("tournament deleted", tournament=state.code)
            await store.remove(_FINISHED, [row.member])


def _own(player: str) -> str:
    return f"entered:{player}"
