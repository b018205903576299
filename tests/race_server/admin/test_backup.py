"""Backups beside everything that changes logs, and what a restored server makes of them."""

from functools import partial
from random import Random

import pytest

from clients.cli.screens.party.flows import current_match
from clients.sdk import Client, Link
from race_server.admin.backup import back_up
from race_server.admin.backup_file import read_logs, writing
from race_server.admin.moderation import scrub
from race_server.admin.moderation.orders import Moderator
from race_server.admin.rebuilding import rebuild
from race_server.admin.restoring import restore
from race_server.process.config import StartError
from race_server.store import EMPTY, Append, Head, open_store
from race_server.store.archive.archiver import move_to_archive
from race_server.store.archive.store import with_archive
from race_server.store.raw_logs import read_whole
from tests.chaos.backup_checker import check_backup
from tests.support.server import come_to_rest, running
from tests.support.tournaments import seen, sign_up, tie
from tests.support.wire import eventually, race

NAME = "Zebedee"


def quietly(*_):
    pass


class Meddled:
    """A store that lets `meddle` run before each call, with that call's name and first argument."""

    def __init__(self, store, meddle):
        self._store, self._meddle = store, meddle

    def __getattr__(self, name):
        async def call(*arguments, **options):
            await self._meddle(name, *arguments)
            return await getattr(self._store, name)(*arguments, **options)

        return getattr(self._store, name) if name in ("index_names", "description") else call

    async def log_names(self, prefix="", **options):
        async for name in self._store.log_names(prefix, **options):
            yield name
        await self._meddle("log_names", prefix)


def once(when, act):
    async def meddle(*call):
        if not meddle.done and when(*call):
            meddle.done = True
            await act()

    meddle.done = False
    return meddle


async def all_logs(store):
    return {x: list((await read_whole(store, x)).entries) async for x in store.log_names()}


@pytest.fixture
async def new_store(tmp_path):
    stores = []

    async def new_store():
        folder = tmp_path / f"store-{len(stores)}"
        stores.append(await open_store(data=folder))
        stores[-1].options = {"data": folder}
        return stores[-1]

    yield new_store
    for store in stores:
        await store.close()


@pytest.fixture(autouse=True)
def _no_wait_for_nodes(monkeypatch):
    async def at_once():
        pass

    monkeypatch.setattr(scrub, "let_nodes_settle", at_once)


async def play_round(code, *players):
    for wire in players:
        await wire.ok("join", match=code)
    await players[0].ok("start", match=code)
    for wire in players:
        await wire.ok("resign", match=code)


async def play_heats(cup, players, number):
    def is_open(state):
        return len(state["rounds"]) == number and all(x["match"] for x in state["rounds"][-1])

    by_id = {wire.player: wire for wire in players}
    heats = (await seen(players[0], cup, is_open))["rounds"][-1]
    await tie({heat["match"]: [by_id[x] for x in heat["players"]] for heat in heats})


class Evening:
    """A knockout of eight and a series of three. `writes` has each append in its order."""

    async def play(self, server, wires, monkeypatch):
        store, self.writes = server.node.store.live, []
        self.writes += (await all_logs(store)).items()
        append = store.append

        async def noted(appends):
            outcomes = await append(appends)
            done = (x for x, y in zip(appends, outcomes, strict=True) if isinstance(y, Head))
            self.writes += ((each.log, each.entries) for each in done if each.entries)
            return outcomes

        monkeypatch.setattr(store, "append", noted)
        self.players = ada, bo, *_ = [await wires(server, f"P{n}") for n in range(8)]
        self.cup = await sign_up(ada, *self.players)
        await ada.ok("start_tournament", tournament=self.cup)
        self.series = (await ada.ok("create", rounds=3, countdown=0))["series"]
        self.rounds = []
        for number in (1, 2, 3):
            await play_heats(self.cup, self.players, number)
            self.rounds.append((await ada.ok("next_round", series=self.series))["match"])
            await play_round(self.rounds[-1], ada, bo)
        self.bracket = await seen(ada, self.cup, lambda state: state["phase"] == "finished")
        await come_to_rest(server)
        monkeypatch.setattr(store, "append", append)
        return self

    def logs(self, writes):
        logs = {}
        for name, entries in self.writes[:writes]:
            logs.setdefault(name, []).extend(entries)
        return logs

    def writes_to(self, name):
        return [at for at, (log, _) in enumerate(self.writes) if log == name]


@pytest.fixture
async def evening(node, wires, monkeypatch):
    return await Evening().play(node, wires, monkeypatch)


async def test_a_backup_is_sound_whatever_is_written_meanwhile(evening, new_store, tmp_path):
    for seed in range(25):
        random, store, heads = Random(seed), await new_store(), {}
        written = start = random.randrange(5, len(evening.writes))

        async def write(logs, store=store, heads=heads):
            appends = [Append(name, heads.get(name, EMPTY), x) for name, x in logs.items()]
            heads.update(zip(logs, await store.append(appends), strict=True))

        async def meddle(*_, random=random, write=write):
            nonlocal written
            before = evening.logs(written)
            written += random.choice((0, 0, 0, 1, 3, 30))
            more = {x: y[len(before.get(x, ())) :] for x, y in evening.logs(written).items()}
            await write({name: entries for name, entries in more.items() if entries})

        await write(evening.logs(start))
        await back_up(Meddled(store, meddle), tmp_path / "backup", quietly)
        logs = dict(read_logs(tmp_path / "backup"))
        assert list(check_backup(logs, {})) == []
        assert all(logs[name][: len(x)] == x for name, x in evening.logs(start).items())
        # The bracket and its heats are of one moment.
        heats = (f"match:{x['match']}" for heats in evening.bracket["rounds"] for x in heats)
        together = [f"tournament:{evening.cup}", *heats]
        moments = (evening.logs(at) for at in range(start, written + 1))
        drawn = b"".join(logs.get(together[0], ()))
        named = [x for x in together if x.partition(":")[2].encode() in drawn]
        assert any(all(logs[x] == moment.get(x) for x in named) for moment in moments)


async def test_a_backup_ends_beside_a_party_that_never_stands_still(node, wires, tmp_path):
    ada = await wires(node)
    created = await ada.ok("create")
    titles = (f"Title {number}" for number in range(500))

    async def retitle(*_):
        await ada.ok("title", party=created["party"], title=next(titles))

    await back_up(Meddled(node.node.store, retitle), tmp_path / "backup", quietly)
    assert f"match:{created['match']}" in dict(read_logs(tmp_path / "backup"))


async def test_logs_that_a_scan_misses_are_found_through_the_indexes(evening, node, tmp_path):
    class Blind(Meddled):
        async def log_names(self, prefix=""):
            for name in () if prefix else ("server", "ledger"):
                yield name

    await back_up(Blind(node.node.store, once(quietly, None)), tmp_path / "backup", quietly)
    assert dict(read_logs(tmp_path / "backup")).keys() == (await all_logs(node.node.store)).keys()


@pytest.mark.parametrize("lag", ["no heats", "heats under way", "heats ahead of the bracket"])
async def test_a_backup_of_release_2_whose_matches_lag_carries_on(
    evening, new_store, launch, wires, tmp_path, lag
):
    """It listed the logs, then read the ledger, the matches, the parties and the tournaments."""
    first, second, _ = (f"match:{heats[0]['match']}" for heats in evening.bracket["rounds"])
    created, *_, finished, _ = evening.writes_to(first)
    early, late = {
        "no heats": (created, evening.writes_to(first)[1]),
        "heats under way": (finished, evening.writes_to(second)[1]),
        "heats ahead of the bracket": (finished, len(evening.writes)),
    }[lag]
    owners = {x: y for x, y in evening.logs(late).items() if x.startswith(("party", "tournament"))}
    with writing(tmp_path / "backup") as add:
        for log in (evening.logs(early) | owners).items():
            add(log)
    store = await new_store()
    await restore(store, tmp_path / "backup", quietly)
    server = await launch(store.options)
    ada, bo, *_ = players = [await wires(server, token=x.token) for x in evening.players]

    def heats_have_logs(state):
        codes = [heat["match"] for heat in state["rounds"][0]]
        return lag != "no heats" or first.removeprefix("match:") not in codes

    await seen(ada, evening.cup, heats_have_logs)
    for number in (1, 2, 3):
        await play_heats_on(evening.cup, players, number)
    state = await seen(ada, evening.cup, lambda state: state["phase"] == "finished")
    assert [each["place"] for each in state["standings"]] == [1, 2, 3, 3, 5, 5, 5, 5]

    party = await ada.ok("party", party=evening.series)
    if lag != "no heats":
        await ada.ok("look", match=party["match"])
    for _ in range(3 - party["counted"]):
        await play_round((await ada.ok("next_round", series=evening.series))["match"], ada, bo)
    assert (await ada.ok("series", series=evening.series))["finished"]
    assert list(check_backup(await all_logs(store), {})) == [] or lag == "no heats"


async def play_heats_on(cup, players, number):
    """As `play_heats`, where some may have begun."""

    def is_open(state):
        return len(state["rounds"]) >= number and all(x["match"] for x in state["rounds"][-1])

    by_id = {wire.player: wire for wire in players}

    async def is_over():
        heats = (await seen(players[0], cup, is_open))["rounds"][number - 1]
        for request in ("join", "resign"):
            for heat in (heat for heat in heats if not heat["over"]):
                for player in heat["players"]:
                    await by_id[player].ask(request, match=heat["match"])
        return all(heat["over"] for heat in heats)

    await eventually(is_over)


async def test_a_series_outlives_the_loss_of_its_first_match(node, new_store, launch, tmp_path):
    async with Client(node.url, name="Ada") as ada:
        created = await ada.request("create", rounds=2, goal=7)
    await back_up(node.node.store, tmp_path / "whole", quietly)
    with writing(tmp_path / "backup") as add:
        for log in read_logs(tmp_path / "whole"):
            if not log[0].startswith("match:"):
                add(log)
    store = await new_store()
    await restore(store, tmp_path / "backup", quietly)
    server = await launch(store.options)
    async with Client(server.url, name="Ada", token=ada.token) as ada:
        match = await current_match(ada, Link.parse(f"{server.url}party/{created['party']}"))
        assert (match.phase, match.settings.goal) == ("lobby", 7)


@pytest.fixture
async def long_race(store_options, clock, wires, tmp_path):
    """A store with no node, whose finished match takes several reads. Gives it, with who raced."""
    async with running(store_options, clock=clock) as server:
        ada, zed = await wires(server), await wires(server, NAME)
        code = await race(ada, zed)
        for n in range(1, 521, 2):
            await zed.send("move", match=code, n=n, moves=["s-w"])
            await zed.send("undo", match=code, n=n + 1)
        await zed.ok("chat", match=code, text=f"{NAME} was here")
        for wire in (zed, ada):
            await wire.ok("resign", match=code)
        await ada.ok("result", match=code)
    live = await open_store(**store_options)
    yield with_archive(live, str(tmp_path / "archive")), f"match:{code}", zed.player
    await live.close()


def second_page(log):
    return lambda call, name=None, after=EMPTY, *_: (call, name) == ("read", log) and after != EMPTY


MOMENTS = {
    "after the ledger": lambda _: lambda call, *_: call == "log_names",
    "after the party": lambda log: lambda *call: call[:2] == ("read", log),
    "inside the match": second_page,
}


@pytest.mark.parametrize("moment", MOMENTS)
async def test_an_erasure_during_a_backup_holds(long_race, new_store, clock, tmp_path, moment):
    store, log, player = long_race
    meddle = once(MOMENTS[moment](log), lambda: Moderator(store, clock).erase(player))
    assert not (await back_up(Meddled(store, meddle), tmp_path / "backup", quietly)).losses.logs
    restored = await new_store()
    for _ in range(2):
        await restore(restored, tmp_path / "backup", quietly)
    logs = await all_logs(restored)
    assert meddle.done and NAME not in repr(logs)
    assert logs[log] == (await all_logs(store))[log]


async def test_a_rebuild_finishes_beside_a_rename(long_race, clock):
    store, log, player = long_race
    meddle = once(second_page(log), lambda: Moderator(store, clock).rename(player, "Zed"))
    assert await rebuild(Meddled(store, meddle), quietly) == (1, [])
    assert meddle.done


@pytest.mark.parametrize("change", ["archived", "rewritten in the archive", "deleted"])
async def test_a_backup_follows_a_log_that_moves(long_race, clock, tmp_path, change):
    store, log, player = long_race
    before = await all_logs(store)

    async def archive():
        assert await move_to_archive(store.live, store.files, log)

    if change == "archived":
        meddle = once(second_page(log), archive)
        source = Meddled(store, meddle)
    else:
        await archive()
        # Between the store's word that the log is in the archive, and the reading of its file.
        rename = partial(Moderator(store, clock).rename, player, "Zed")
        act = partial(store.delete_log, log) if change == "deleted" else rename
        meddle = once(lambda *_: True, act)
        source = with_archive(store.live, str(tmp_path / "archive"))
        source.files = Meddled(source.files, meddle)
    assert not (await back_up(source, tmp_path / "backup", quietly)).losses.logs
    logs = dict(read_logs(tmp_path / "backup"))
    assert meddle.done and logs.get(log) == (await all_logs(store)).get(log)
    assert len(logs["ledger"]) >= len(before["ledger"])


async def test_a_result_outlives_a_match_that_is_deleted_during_the_backup(node, wires, tmp_path):
    ada, bo, store = await wires(node), await wires(node, "Bo"), node.node.store
    code = await race(ada, bo)

    async def finish_and_delete():
        for wire in (ada, bo):
            await wire.ok("resign", match=code)
        await ada.ok("result", match=code)
        await come_to_rest(node)
        await store.delete_log(f"match:{code}")

    meddle = once(lambda call, *_: call == "log_names", finish_and_delete)
    await back_up(Meddled(store, meddle), tmp_path / "backup", quietly)
    logs = dict(read_logs(tmp_path / "backup"))
    assert f"match:{code}" not in logs and code.encode() in logs["ledger"][0]


async def test_a_restore_that_is_cut_off_anywhere_serves_nobody_and_can_be_run_again(
    node, wires, new_store, launch, tmp_path
):
    ada, bo = await wires(node), await wires(node, NAME)
    await play_round((await ada.ok("create", countdown=0))["match"], ada, bo)
    await ada.ok("leaderboard")
    moderator = Moderator(node.node.store, node.node.clock)
    meddle = once(lambda call, *_: call == "log_names", lambda: moderator.erase(bo.player))
    await back_up(Meddled(node.node.store, meddle), tmp_path / "backup", quietly)
    whole, writes = await new_store(), []

    async def count(call, *_):
        writes.extend([call] * (call in ("append", "put", "rewrite")))

    await restore(Meddled(whole, count), tmp_path / "backup", quietly)
    for last in range(1, len(writes), 2):
        store, left = await new_store(), list(range(last))

        async def cut_off(call, *_, left=left):
            if call in ("append", "put", "rewrite"):
                left.pop()

        with pytest.raises(IndexError):
            await restore(Meddled(store, cut_off), tmp_path / "backup", quietly)
        with pytest.raises(StartError, match="run skippy restore again"):
            await launch(store.options)
        await restore(store, tmp_path / "backup", quietly)
        assert await all_logs(store) == await all_logs(whole)
    await launch(store.options)
