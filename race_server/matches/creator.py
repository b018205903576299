"""Creating a match exactly once, however often and on whichever nodes it is asked for."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import count
from weakref import WeakValueDictionary

from engine.race import Race, RaceLimits
from engine.refusal import Refusal
from race_server.matches.codes import kind_of
from race_server.matches.initial_events import MatchSpec, initial_entries
from race_server.matches.match_log import MATCH_LOG
from race_server.matches.match_type import Matches
from race_server.protocol.codes import code_from
from race_server.runtime.event_log import NeedsUpgrade
from race_server.runtime.server_log import Secret
from race_server.solving.worker_process import WorkerProcess
from race_server.store import Store
from race_server.support import logger
from race_server.support.clock import Clock

# So many codes in a row seem taken only in a damaged store.
_MOST_CODES = 50


class MatchCreator:
    def __init__(
        self,
        store: Store,
        clock: Clock,
        secret: Secret,
        matches: Matches,
        worker: WorkerProcess,
        limits: RaceLimits,
    ) -> None:
        self._store = store
        self._clock = clock
        self._secret = secret
        self._matches = matches
        self._worker = worker
        self._limits = limits
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def create(
        self, key: str, spec: Callable[[], Awaitable[MatchSpec]], is_ours: Callable[[Race], bool]
    ) -> Race:
        """The match for `key`. `spec` is called only if it does not exist yet.

        The code follows from the key. Another match can have that code by chance: `is_ours`
        tells the two apart, and the key then gives a further code.
        """
        async with self._locks.setdefault(key, asyncio.Lock()):
            for attempt in range(_MOST_CODES):
                code = code_from(self._secret.derive("code", key, attempt))
                try:
                    kind = await kind_of(self._store, code)
                    if kind not in (None, "match"):
                        continue
                    race = await self._matches.find(code) if kind else None
                    race = race or await self._create(code, await spec())
                except Refusal as refusal:
                    # A newer version's match may be the one for this key, and must not get a twin.
                    if refusal.code == "damaged" and not isinstance(refusal, NeedsUpgrade):
                        continue
                    raise
                if is_ours(race):
                    return race
        raise MATCH_LOG.damage()

    async def find(self, key: str, is_ours: Callable[[Race], bool]) -> Race | None:
        """The match that `create` has made for `key`, if it has."""
        for attempt in count():
            code = code_from(self._secret.derive("code", key, attempt))
            kind = await kind_of(self._store, code)
            race = await self._matches.find_readable(code) if kind == "match" else None
            if kind is None or (race and is_ours(race)):
                break
        return race

    async def _create(self, code: str, spec: MatchSpec) -> Race:
        arguments = spec, code, self._clock(), self._limits
        if spec.bots or spec.scripted:
            entries = await self._worker.run(initial_entries, *arguments)
        else:
            entries = initial_entries(*arguments)
        await self._matches.reserve_lease(code)
        race = await self._matches.create(code, entries)
        # If another node created it first, that node writes this line.
        if race.info.created_at == MATCH_LOG.decode(entries[0]).at:
            logger.info("match created", match=code, origin=spec.origin.kind)
        return race
