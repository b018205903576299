"""A party through crashes, a long life, retention, and from the first release's store."""

import json
import shutil
from unittest import mock

from engine.party import commands as cmd
from engine.party.events import Banned
from engine.race.settings import DAY
from race_server.parties.indexes import last_visited, rebuild_parties
from race_server.parties.party_log import PARTY_LOG, SNAPSHOTS
from race_server.store import EMPTY, Append, open_store
from race_server.support.limits import Limits
from tests.promises.evening import TOKENS
from tests.promises.formats import FOLDER
from tests.support.server import running
from tests.support.wire import eventually, lobby, race


async def test_a_ban_that_a_crash_cut_short_reaches_the_match(store_options, clock, wires):
    async with running(store_options, clock=clock) as server:
        ada, bo = await wires(server), await wires(server, "Bo")
        code = await race(ada, bo, time_limit=600)
        party = (await ada.ok("look", match=code))["party"]
    store, name = await open_store(**store_options), PARTY_LOG.name(party)
    (head,) = await store.heads([name])
    await store.append(
        [Append(name, head, [PARTY_LOG.encode(Banned(clock(), bo.player, ada.player))])]
    )
    clock.skip(30)

    async def scores():
        state, _ = await PARTY_LOG.load(store, party)
        return state.played and state.played[0].scores

    async with running(store_options, clock=clock) as server:
        await eventually(
            lambda: (x := server.node.matches.held(code)) and x.state and x.state.info.banned
        )
        clock.skip(600)
        assert [x.name for x in await eventually(scores)] == ["Ada", "Bo"]
    await store.close()


async def test_a_long_log_loads_from_its_snapshot_and_retention_deletes_it(launch, wires, clock):
    server = await launch(retention_days=1, limits=Limits(chat_rate=1000))
    ada, store = await wires(server), server.node.store
    code = await lobby(ada)
    party = (await ada.ok("look", match=code))["party"]
    lines = [cmd.Say(ada.player, "Ada", "hi", str(n), code, False) for n in range(700)]
    state = await server.node.parties.open(party).ask(*lines)

    async def has_snapshot():
        return (await store.get(SNAPSHOTS, [party]))[0]

    await eventually(has_snapshot)
    pages, read = [], store.read
    store.read = lambda name, *rest: pages.append(name) or read(name, *rest)
    assert (await PARTY_LOG.load(store, party))[0] == state and len(state.chat) == 200
    assert pages.count(PARTY_LOG.name(party)) == 1
    await store.delete_index(f"visited:{ada.player}")
    assert await rebuild_parties(store) == []
    assert await last_visited(store, ada.player, 5) == [party]

    await ada.ok("end", match=code)
    await ada.ok("party", party=party)
    clock.skip(2 * DAY)

    async def is_deleted():
        return await store.heads([PARTY_LOG.name(party)]) == [EMPTY]

    await eventually(is_deleted)
    assert await last_visited(store, ada.player, 5) == []


async def test_each_sender_has_a_rate_and_a_count_of_their_own(launch, wires, clock):
    server = await launch(limits=Limits(chat_rate=2, chat_lines=3))
    ada, bo = await wires(server), await wires(server, "Bo")
    code = await lobby(ada, bo)
    for expected in (None, None, "rate_limited"):
        assert (await bo.ask("chat", match=code, text="x")).get("code") == expected
    clock.skip(60)
    for expected in (None, "limit"):
        assert (await bo.ask("chat", match=code, text="x")).get("code") == expected
    await ada.ok("chat", match=code, text="mine")
    await ada.ok("end", match=code)
    await bo.ok("chat", match=(await bo.ok("rematch", match=code))["match"], text="again")


async def test_only_a_speakers_first_and_last_lines_change_what_is_offered(launch, wires):
    server = await launch(limits=Limits(chat_lines=3))
    ada, bo = await wires(server), await wires(server, "Bo")
    code = await lobby(ada, bo)
    await bo.ok("chat", match=code, text="first")
    await ada.push("may", lambda x: "delete_lines" in x["may_for"].get(bo.player, ()))

    topic = server.node.parties.held((await ada.ok("look", match=code))["party"]).observer
    with mock.patch.object(topic, "rights_changed", wraps=topic.rights_changed) as changed:
        await bo.ok("chat", match=code, text="second")
        assert not changed.called
        await bo.ok("chat", match=code, text="last")
        assert changed.called
    await bo.push("may", lambda x: "chat" not in x["may"])


async def test_the_first_releases_series_and_races_go_on_in_parties(launch, wires, clock, tmp_path):
    shutil.copy(FOLDER / "v1" / "skippy.db", tmp_path)
    expected = json.loads((FOLDER / "v1" / "expected.json").read_text(encoding="utf-8"))
    clock.skip((expected["now"] - clock()) / 1000)
    ada, codes = (
        await wires(await launch({"data": tmp_path}), token=TOKENS["ada"]),
        expected["codes"],
    )
    series = await ada.ok("series", series=codes["series"])
    party = await ada.ok("party", party=codes["series"])
    assert series["table"] and (party["table"], party["matches"]) == (
        series["table"],
        series["matches"],
    )
    for old in (series["matches"][0], codes["finished"]):
        state = await ada.ok("join", match=(await ada.ok("rematch", match=old))["match"])
        assert state["phase"] == "lobby" and state["party"]
        assert (await ada.ok("rematch", match=old))["match"] == state["match"]
