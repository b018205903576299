"""The suites, by the names that the command line takes, in the order of the report."""

from benchmarks.suites import (
    board,
    capacity,
    phone,
    quiet,
    races,
    results,
    rooms,
    sizes,
    spectators,
    stalls,
)

SUITES = {
    "paced": rooms.PACED,
    "saturated": rooms.SATURATED,
    "capacity": capacity.SUITE,
    "quiet": quiet.SUITE,
    "races": races.SUITE,
    "results": results.SUITE,
    "spectators": spectators.SUITE,
    "phone": phone.SUITE,
    "board": board.SUITE,
    "stalls": stalls.SUITE,
    "sizes": sizes.SUITE,
}
