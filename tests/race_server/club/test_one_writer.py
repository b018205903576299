"""Results from many nodes go in through one, and none depends on it."""

import asyncio

import pytest

from race_server.club import entry_codec
from race_server.club.entries import Renamed
from race_server.club.indexes import Indexes
from race_server.club.ledger import LEDGER
from race_server.club.projector import ClubProjector, SharedProjector
from race_server.club.queued_ledger import QueuedLedger
from race_server.store import Row, open_store
from tests.support.wire import eventually

QUEUE = "ledger-queue"


@pytest.fixture
async def store(store_options, monkeypatch):
    monkeypatch.setattr("race_server.club.one_writer._PATIENCE", 600)
    store = await open_store(**store_options)
    yield store
    await store.close()


def renames(count):
    return [Renamed(number, f"player{number}", "Name") for number in range(count)]


async def stored(store):
    return sorted(map(entry_codec.decode, (await store.read(LEDGER)).entries), key=lambda x: x.at)


async def queued_behind_a_stranger(store, index, asks):
    async def all_wait():
        return await store.count(index) == len(asks) + 1

    await store.put(index, [Row("stranger", 0, b"\xc1")])
    waiting = asyncio.gather(*asks)
    await eventually(all_wait)
    return waiting


async def test_eight_nodes_share_one_append_and_one_projection(store, monkeypatch):
    appends, projections, entries = [], [], renames(8)
    asks = [
        QueuedLedger(store, lambda: 1, lambda: appends.append(1)).append([entry])
        for entry in entries
    ]
    waiting = await queued_behind_a_stranger(store, QUEUE, asks)
    await store.remove(QUEUE, ["stranger"])
    await waiting
    assert (await stored(store), len(appends), await store.count(QUEUE)) == (entries, 1, 0)

    catch_up = ClubProjector.catch_up
    monkeypatch.setattr(ClubProjector, "catch_up", lambda x: projections.append(x) or catch_up(x))
    asks = [SharedProjector(store, None, lambda: 1).catch_up() for _ in entries]
    waiting = await queued_behind_a_stranger(store, "projectors", asks)
    await store.remove("projectors", ["stranger"])
    await waiting
    assert ((await (await Indexes.current(store)).cursor()).length, len(projections)) == (8, 1)


async def test_a_lost_request_and_a_dead_writer_lose_no_entry(store, monkeypatch):
    first, second = renames(2)
    ledger = QueuedLedger(store, lambda: 10_000, lambda: None)
    waiting = await queued_behind_a_stranger(store, QUEUE, [ledger.append([first])])
    await ledger.writer.remove_abandoned()
    await waiting
    waiting = await queued_behind_a_stranger(store, QUEUE, [ledger.append([second])])
    await store.delete_index(QUEUE)
    await waiting
    assert await stored(store) == [first, second]

    monkeypatch.setattr("race_server.club.one_writer._PATIENCE", 0.01)
    await store.put(QUEUE, [Row("dead", 0, b"\xc1")])
    await ledger.append(renames(3))
    assert (await stored(store), await store.count(QUEUE)) == (renames(3), 0)
