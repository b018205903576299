"""`skippy serve` with a write path that is wrong on purpose, to show that the checker notices."""

import os
import sys

from engine.race.events import Moved
from race_server.persistence import match_log
from race_server.process.command import main
from race_server.process.config import Config
from race_server.store import Head

# Entries of a log that are written correctly, so that the race gets under way.
HONEST_ENTRIES = 20


async def loses(store_append, append):
    """Acknowledges without writing."""
    return Head(append.expected.length + len(append.entries), 1)


async def doubles(store_append, append):
    """Writes twice, as a blind retry would."""
    (outcome,) = await store_append([append._replace(entries=[*append.entries] * 2)])
    return outcome


def _is_moves_mid_race(append):
    return append.expected.length >= HONEST_ENTRIES and any(
        isinstance(match_log.decode(entry), Moved) for entry in append.entries
    )


def _break_stores(wrong_append):
    open_store = Config.open_store

    async def open_broken_store(config):
        store = await open_store(config)
        store_append = store.append

        async def append_one(append):
            if _is_moves_mid_race(append):
                return await wrong_append(store_append, append)
            return (await store_append([append]))[0]

        async def append_all(appends):
            return [await append_one(each) for each in appends]

        store.append = append_all
        return store

    Config.open_store = open_broken_store


if __name__ == "__main__":
    _break_stores({"loses": loses, "doubles": doubles}[os.environ["BROKEN_WRITES"]])
    sys.exit(main())
