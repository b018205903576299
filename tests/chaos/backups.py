"""The fault "back up now, restore elsewhere, play on, audit". The live run goes on beside it."""

import asyncio
import contextlib
import gzip
import tempfile
from pathlib import Path

import msgpack

from race_server.admin.backup import back_up
from race_server.admin.backup_file import writing
from race_server.admin.restoring import restore
from race_server.store import open_store
from race_server.store.archive.store import with_archive
from race_server.store.raw_logs import read_whole
from tests.chaos import backup_checker
from tests.chaos.party_checker import PartyLog
from tests.support.server import ServerProcess
from tests.support.wire import Wires, eventually

# For `--broken`.
BROKEN_BACKUPS = "backups"


class BackupFaults:
    """The part of `Faults` that takes backups."""

    async def restore_elsewhere(self):
        ledger = self._tables[0].ledger
        acknowledged = {code: list(told.actions) for code, told in ledger.matches.items()}
        with tempfile.TemporaryDirectory(prefix="skippy-restored-") as scratch:
            file, folder = Path(scratch) / "backup", Path(scratch) / "data"
            await self._back_up(file)
            problems = list(backup_checker.check_backup(_logs_in(file), acknowledged))
            if not problems:
                read_logs = self._deployment.logs_of(folder)
                problems = await _restore_and_play_on(file, folder, read_logs, ledger.tokens)
        ledger.surprises += (f"a backup: {each}" for each in problems)

    async def _back_up(self, file):
        deployment = self._deployment
        copy = _list_once_and_copy if deployment.broken == BROKEN_BACKUPS else back_up
        archive = deployment.archive and str(deployment.archive)
        live = await open_store(**deployment.store_options, read_only=True)
        async with contextlib.aclosing(_Slow(live, self._random, self._turn_over)) as slow:
            await copy(with_archive(slow, archive), file, lambda *_: None)

    async def _turn_over(self, listed):
        """Wait until a round has ended, and one has begun whose log is not among those `listed`."""
        table = self._tables[0]
        known = {*table.ledger.matches, *(name.removeprefix("match:") for name in listed)}
        table.giving_up = True
        await eventually(lambda: table.ledger.matches.keys() - known or table.ledger.surprises)
        table.giving_up = False


class _Slow:
    """Reads a store as slowly as a large one: a round turns over once its logs are listed."""

    def __init__(self, store, random, turn_over):
        self._store, self._random, self._turn_over = store, random, turn_over
        self.aclose = store.close

    def __getattr__(self, name):
        return getattr(self._store, name)

    async def log_names(self, prefix="", **options):
        listed = []
        async for name in self._store.log_names(prefix, **options):
            listed.append(name)
            yield name
        if not prefix or self._random.random() < 0.3:
            await self._turn_over(listed)

    async def heads(self, logs):
        await asyncio.sleep(self._random.uniform(0, 0.02))
        return await self._store.heads(logs)


async def _list_once_and_copy(store, file, _):
    """The obvious backup, which the checker must catch."""
    with writing(file) as add:
        for name in sorted([name async for name in store.log_names()]):
            add((name, (await read_whole(store, name)).entries))


def _logs_in(file):
    """Read without the server's code, as docs/reference/stores.md describes it."""
    with gzip.open(file) as opened:
        _, *logs, _ = msgpack.Unpacker(opened)
    return dict(logs)


async def _restore_and_play_on(file, folder, read_logs, tokens):
    store = await open_store(data=folder)
    try:
        await restore(store, file, lambda *_: None)
    finally:
        await store.close()
    server, backed_up = ServerProcess("--data", folder, patient=True), _logs_in(file)
    await asyncio.to_thread(server.start)
    try:
        async with Wires() as wires:
            await _Survivors(wires, server, tokens).play_on(backed_up)
        with contextlib.suppress(TimeoutError):
            await eventually(lambda: not any(backup_checker.unsettled(read_logs())))
    except (AssertionError, TimeoutError) as error:
        return [f"the restored server does not carry on: {error!r}"]
    finally:
        server.kill()
    problems = list(backup_checker.check_played_on(read_logs(), backed_up))
    return problems + [f"the restored server logged:\n{server.output}"] * (
        "Traceback" in server.output
    )


class _Survivors:
    """The same players on the restored server. They finish whatever was under way."""

    def __init__(self, wires, server, tokens):
        self._wires, self._server, self._tokens = wires, server, tokens
        self._connected = {}

    async def play_on(self, logs):
        for name, entries in logs.items():
            kind, _, code = name.partition(":")
            if kind == "tournament":
                await self._finish_tournament(code, msgpack.unpackb(entries[0])[4])
            elif kind == "party" and f"tournament:{code}" not in logs:
                log = PartyLog(entries)
                for attempt, player in log.attempts.items():
                    await self._finish_match(attempt, [player])
                turns = log.turns
                if turns and turns[-1][0] == "opened":
                    await self._play_two_rounds(code, msgpack.unpackb(entries[0])[4])

    async def _finish_tournament(self, code, owner):
        organiser = await self._wire(owner)

        async def step():
            state = await organiser.ok("tournament", tournament=code)
            if state["phase"] == "signup":
                started = await organiser.ask("start_tournament", tournament=code)
                if started["type"] == "error":  # nobody had entered yet
                    await organiser.ok("cancel_tournament", tournament=code)
            # A round starts only once all its heats are full.
            heats = [x for heats in state["rounds"] for x in heats if x["match"] and not x["over"]]
            await asyncio.gather(*(self._finish_match(x["match"], x["players"]) for x in heats))
            return state["phase"] == "finished"

        await eventually(step)

    async def _play_two_rounds(self, code, owner):
        host = await self._wire(owner)
        party = await host.ok("party", party=code)
        seated = (await host.ok("look", match=party["match"]))["players"]
        players = list(dict.fromkeys([owner, *(each["player"] for each in seated)]))
        await self._finish_match(party["match"], players)
        await self._finish_match((await host.ok("rematch", match=party["match"]))["match"], players)

    async def _finish_match(self, code, players):
        """Each draws a card and resigns. Some are refused a seat, or have finished already."""
        wires = [await self._wire(player) for player in players]

        async def step():
            seats = [(wire, await wire.ask("join", match=code)) for wire in wires]
            for wire, seat in seats:
                if seat.get("phase") == "lobby":
                    await wire.ask("start", match=code)
                elif seat.get("phase") == "racing":
                    await wire.ask("move", match=code, n=seat["n"] + 1, moves=["s-w"])
                    await wire.ask("resign", match=code)
            return (await wires[0].ok("look", match=code))["phase"] == "finished"

        await eventually(step)

    async def _wire(self, player):
        if player not in self._connected:
            token = self._tokens[player]
            self._connected[player] = await self._wires(self._server, "Back", token=token)
        return self._connected[player]
