"""One race of four, at 40 moves a second in all, before 5,000 spectators."""

from pathlib import Path

from benchmarks import servers
from benchmarks.load.crowd import watching
from benchmarks.load.player import Sample, measure, milliseconds
from benchmarks.load.racer import seated
from benchmarks.suites.suite import RELEASE, Effort, Row, against_the_release, at_most


async def _play(effort: Effort, source: Path) -> Sample:
    async with (
        servers.skippy(source) as server,
        seated(server.port, rooms=1) as racers,
        watching(server.port, racers, effort.many(5000, least=3)) as all_have_seen,
    ):
        await server.finish_work()
        sample = await measure(racers, server, effort.seconds(4), moves_a_second=10)
        await all_have_seen(sum(racer.answered for racer in racers))
        return sample | milliseconds("spectator", racers[0].tally.spectator_deliveries)


SUITE = against_the_release(
    _play,
    (
        Row("5,000 spectators: racers' p99 answer, ms", "answer_p99", RELEASE, at_most(10)),
        Row("5,000 spectators: p99 delivery, ms", "spectator_p99", RELEASE, at_most(150)),
    ),
    rounds=3,
)
