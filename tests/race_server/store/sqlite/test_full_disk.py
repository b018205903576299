"""On a full disk. Each write that would grow the file meets the error that SQLite gives there."""

import io
import tempfile

import apsw

from race_server.club.entries import ParFound
from race_server.club.entry_codec import encode
from race_server.club.ledger import LEDGER
from race_server.store import EMPTY, Append
from race_server.store.sqlite import entries, indexes
from tests.conformance import WIN
from tests.race_server.site.test_pages import get
from tests.support.stores import add
from tests.support.wire import race, record


def without_room(*_):
    db = apsw.Connection(":memory:")
    db.pragma("max_page_count", 1)
    db.execute("CREATE TABLE more (than)")


async def test_writes_are_refused_reads_go_on_and_nothing_is_lost(node, wires, monkeypatch):
    ada = await wires(node)
    finished = await race(ada, goal=2)
    await ada.play(finished, WIN[:2])
    await ada.ok("result", match=finished)
    code = await race(ada)
    await ada.play(code, WIN[:3])

    monkeypatch.setattr(indexes, "put", without_room)
    (head,) = await node.node.store.heads([LEDGER])
    await add(node.node.store, LEDGER, head, encode(ParFound(finished, 0, 99)))
    monkeypatch.setattr(entries.notifications, "publish", without_room)
    await ada.refused("unavailable", "move", match=code, n=4, moves=[WIN[3]])
    write, check = await node.node.store.append([Append("a", EMPTY, [b""]), Append("b", EMPTY, [])])
    assert str(write).endswith("skippy.db is full") and check == EMPTY
    assert finished in await record(await wires(node, "Bo", token="known before"), finished)

    # The check's own page still fits in the write-ahead log, but no new file does.
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: io.FileIO("/dev/full", "w"))
    assert (await get(node, "/healthz"))[0] == 503

    monkeypatch.undo()
    await ada.play(code, WIN[3:5], n=3)
