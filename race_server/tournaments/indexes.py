"""The indexes that follow from tournaments' logs: each player's own, and the finished ones."""

from engine.tournament import Tournament
from race_server.runtime.registry import set_lease
from race_server.runtime.sources import Stamp, depend_on, new_stamps
from race_server.store import Row, Store, StoreError
from race_server.support import logger
from race_server.support.clock import Clock
from race_server.tournaments.tournament_type import TOURNAMENT_LEASES, TOURNAMENT_LOG

_FINISHED = "finished-tournaments"
_LOOKED_THROUGH = 50


async def note_entry(store: Store, player: str, state: Tournament) -> None:
    await _note(store, [_own(player)], state)


async def note_entries(store: Store, state: Tournament) -> None:
    """As `note_entry`, for the owner and all entrants."""
    await _note(store, list(map(_own, (state.owner, *state.entrants))), state)


async def _note(store: Store, indexes: list[str], state: Tournament) -> None:
    rows = [Row(state.code, state.terms.starts_at or state.at)]
    await store.put_each(dict.fromkeys(indexes, rows) | new_stamps(*indexes))


async def forget_entry(store: Store, player: str, code: str) -> None:
    await store.remove(_own(player), [code])


async def entered(store: Store, player: str, limit: int) -> list[str]:
    """The tournaments that a player has owned or entered, by code, the latest to start first."""
    depend_on(Stamp.of(_own(player)))
    return [row.member for row in await store.rows(_own(player), limit=limit, descending=True)]


async def unfinished(store: Store, limit: int) -> list[Tournament]:
    """Those that are being raced and then the sign-ups, each with the latest to change first."""
    try:
        rows = await store.rows(TOURNAMENT_LEASES, limit=_LOOKED_THROUGH)
        loaded = TOURNAMENT_LOG.load_each(store, (row.member for row in rows))
        states = [state async for state, _ in loaded if not state.finish]
    except StoreError as error:
        # The server is serving by now, and sits out an outage.
        logger.warning("the tournaments could not be looked up", reason=str(error))
        return []
    return sorted(states, key=lambda state: (state.phase == "signup", -state.at))[:limit]


async def note_finish(store: Store, state: Tournament) -> None:
    await store.put(_FINISHED, [Row(state.code, state.at)])


async def rebuild_tournaments(store: Store) -> list[str]:
    """Make these indexes anew from the logs. Gives the codes of those that are damaged."""
    codes, damaged = await TOURNAMENT_LOG.codes(store), list[str]()
    async for state, _ in TOURNAMENT_LOG.load_each(store, codes, damaged):
        await note_entries(store, state)
        # Whichever node takes the lease carries on, or notes the finish.
        await set_lease(store, TOURNAMENT_LEASES, state.code)
    return damaged


async def delete_old_tournaments(store: Store, clock: Clock, period: int) -> None:
    """Deletes a page of those that finished more than `period` milliseconds ago."""
    since = clock() - period
    for row in await store.rows(_FINISHED, up_to=since):
        async for state, _ in TOURNAMENT_LOG.load_each(store, [row.member]):
            # A final can be raced again, so the log decides.
            if state.finish and state.at <= since:
                for player in (state.owner, *state.entrants):
                    await forget_entry(store, player, state.code)
                await store.delete_log(TOURNAMENT_LOG.name(state.code))
                logger.info("tournament deleted", tournament=state.code)
        await store.remove(_FINISHED, [row.member])


def _own(player: str) -> str:
    return f"entered:{player}"
