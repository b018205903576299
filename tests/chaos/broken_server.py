"""`skippy serve` with a write path that is wrong on purpose, to show that the checker notices."""

import os
import sys
from dataclasses import replace

from engine.party.events import Banned, MatchClosed, Said
from engine.race.events import Moved
from race_server.matches.match_log import MATCH_LOG
from race_server.parties.party_log import PARTY_LOG
from race_server.process.config import Config
from race_server.store import Head
from tests.chaos.node import main

# Entries of a log that are written correctly, so that the race gets under way.
HONEST_ENTRIES = 20


async def loses(store_append, append):
    """Acknowledges without writing."""
    return Head(append.expected.length + len(append.entries), 1)


async def doubles(store_append, append):
    """Writes twice, as a blind retry would."""
    (outcome,) = await store_append([append._replace(entries=[*append.entries] * 2)])
    return outcome


async def garbles_parties(store_append, append):
    """Stores a ban as lifted, a chat line without its text, and a result without its winner."""
    events = map(PARTY_LOG.decode, append.entries)
    return (await store_append([append._replace(entries=list(map(_garbled, events)))]))[0]


def _garbled(event):
    match event:
        case Banned():
            event = replace(event, by=None)
        case Said():
            event = replace(event, text="")
        case MatchClosed():
            event = replace(event, scores=event.scores[1:])
    return PARTY_LOG.encode(event)


def _is_moves_mid_race(append):
    return (
        append.log.startswith("match:")
        and append.expected.length >= HONEST_ENTRIES
        and any(isinstance(MATCH_LOG.decode(entry), Moved) for entry in append.entries)
    )


WRITE_PATHS = {
    "loses": (_is_moves_mid_race, loses),
    "doubles": (_is_moves_mid_race, doubles),
    "parties": (lambda append: append.log.startswith("party:"), garbles_parties),
}


def _break_stores(goes_wrong, wrong_append):
    open_store = Config.open_store

    async def open_broken_store(config):
        store = await open_store(config)
        store_append = store.append

        async def append_one(append):
            if goes_wrong(append):
                return await wrong_append(store_append, append)
            return (await store_append([append]))[0]

        async def append_all(appends):
            return [await append_one(each) for each in appends]

        store.append = append_all
        return store

    Config.open_store = open_broken_store


if __name__ == "__main__":
    _break_stores(*WRITE_PATHS[os.environ["BROKEN_WRITES"]])
    sys.exit(main())
