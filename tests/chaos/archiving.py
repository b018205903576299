"""The fault run with an archive: matches move as soon as they finish, and the moving is broken."""

import gzip
import itertools
import os

import msgpack

from tests.chaos.deployment import Deployment
from tests.chaos.faults import Faults
from tests.support.server import ServerProcess
from tests.support.wire import eventually

STEPS = ("unwritten", "written", "read_back", "trimmed")
# In one call, since a node may trim the log at any time.
_READ_KEY = """
if redis.call('TYPE', KEYS[1]).ok == 'string' then return redis.call('GET', KEYS[1]) end
return redis.call('XRANGE', KEYS[1], '-', '+')
"""


class ArchiveFaults(Faults):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._steps = itertools.cycle(self._random.sample(STEPS, len(STEPS)))

    @property
    def kinds(self):
        return [*super().kinds, self.kill_while_archiving, self.archive_outage]

    async def kill_while_archiving(self):
        """The next node to archive a match dies, at another step each time."""
        trigger = self._deployment.crash_file
        trigger.with_suffix(f".{next(self._steps)}").touch()

        def crashed():
            servers = (node.server for node in self._deployment.nodes)
            return next((x for x in servers if trigger.with_suffix(f".{x.pid}").exists()), None)

        await self._finish_matches_until(crashed)
        server = crashed()
        trigger.with_suffix(f".{server.pid}").unlink()
        server.kill()
        await self._deployment.start(server)
        await eventually(self._deployment.has_archived_a_match)

    async def archive_outage(self):
        """The folder is a file, until a node has failed on it."""
        folder, servers = self._deployment.archive, [x.server for x in self._deployment.nodes]
        away = folder.with_name("archive-away")

        def failures():
            return sum(server.output.count("the archive failed") for server in servers)

        def at_once(*changes):
            for server in servers:
                server.pause()
                # A signal takes a moment to stop every thread.
                os.waitid(os.P_PID, server.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
            for change in changes:
                change()
            for server in servers:
                server.resume()

        await eventually(folder.exists)
        before = failures()
        at_once(lambda: folder.rename(away), folder.touch)
        await self._finish_matches_until(lambda: failures() > before)
        at_once(folder.unlink, lambda: away.rename(folder))

    async def _finish_matches_until(self, condition):
        self._tables[0].giving_up = True
        await eventually(condition)
        self._tables[0].giving_up = False


class ArchivingDeployment(Deployment):
    faults = ArchiveFaults

    def __init__(self, folder, store, webhooks=True):
        super().__init__(folder, store, webhooks=webhooks)
        self.archive, self.crash_file = folder / "archive", folder / "crash"

    def logs(self):
        """With each trimmed start taken from the log's longest file, as the reference says."""
        logs = super().logs()
        for name, entries in logs.items():
            if isinstance(entries[0], int):
                entries[:1] = self._archived(name)[: entries[0]]
        return logs

    def has_archived_a_match(self):
        starts = (log[0] for name, log in super().logs().items() if name.startswith("match:"))
        return any(isinstance(start, int) for start in starts)

    def _archived(self, name):
        while True:
            files = (self.archive / name.replace(":", "/")).glob("*.gz")
            longest = max(files, key=lambda file: int(file.name.partition("-")[0]), default=None)
            try:
                return msgpack.unpackb(gzip.decompress(longest.read_bytes()))[2] if longest else []
            except FileNotFoundError:
                continue  # a longer one has just replaced it

    def _server(self, flags, env):
        return ServerProcess(
            *(*flags, "--archive", self.archive, "--archive-after", 0),
            module="tests.chaos.archiving_server",
            env={**env, "CRASH_FILE": str(self.crash_file)},
        )

    def _read_log(self, client, key):
        """With the number of entries in place of those that are trimmed."""
        found = client.eval(_READ_KEY, 1, key)
        if isinstance(found, bytes):
            found = [(found.removeprefix(b"trimmed "), (b"t", b""))]
        for entry_id, (field, entry) in found:
            yield entry if field == b"e" else int(entry_id.partition(b"-")[0])

    def _sqlite_entries(self):
        return super()._sqlite_entries("iif(typeof(entry) = 'text', position, entry)")
