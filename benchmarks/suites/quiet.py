"""A quiet node, where nothing should wait for a tick: 48 players, each moving twice a second."""

from pathlib import Path

from benchmarks import servers
from benchmarks.load.player import Sample, measure
from benchmarks.load.racer import seated, spread_out
from benchmarks.suites.suite import (
    RELEASE,
    Effort,
    Row,
    against_the_release,
    at_most,
    at_most_times,
)

_ROOMS = 12
_MOVES_TO_KEEP = 30


async def _play(effort: Effort, source: Path) -> Sample:
    async with servers.skippy(source) as server, seated(server.port, effort.many(_ROOMS)) as racers:
        await spread_out(racers, _MOVES_TO_KEEP)
        return await measure(
            racers,
            server,
            effort.seconds(3),
            moves_a_second=2 / effort.seconds(1),
            has_enough=lambda tally: tally.draw_answers and tally.deliveries,
        )


SUITE = against_the_release(
    _play,
    (
        Row("Quiet: median delivery, ms", "delivery_p50", RELEASE, at_most(10)),
        Row("Quiet: a draw's median answer, ms", "draw_p50", RELEASE, at_most(5)),
        Row("Quiet: µs a move", "all_cpu_us", RELEASE, at_most_times(1)),
    ),
    rounds=3,
)
