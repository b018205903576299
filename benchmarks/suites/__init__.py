"""The suites, by the names that the command line takes."""

from benchmarks.suites import (
    big_race,
    capacity,
    footprint,
    growth,
    nodes,
    quiet,
    rooms,
    sizes,
    spectators,
    stalls,
)

SUITES = {
    "saturated": rooms.SATURATED,
    "paced": rooms.PACED,
    "quiet": quiet.SUITE,
    "capacity": capacity.SUITE,
    "big-race": big_race.SUITE,
    "spectators": spectators.SUITE,
    "footprint": footprint.SUITE,
    "growth": growth.SUITE,
    "sizes": sizes.SUITE,
    "nodes": nodes.SUITE,
    "stalls": stalls.SUITE,
}
