"""What a player, a race and a move take in a node's memory, in Redis and on the network."""

from contextlib import AsyncExitStack
from functools import partial

from benchmarks import servers
from benchmarks.load.player import Sample, measure
from benchmarks.load.racer import Racer, connected, start_races
from benchmarks.load.wire import for_each
from benchmarks.suites.suite import OURS, Contenders, Effort, Row, Suite

_ROOMS, _SEATS = 150, 4
_MOVES = 130


async def _stored(server: servers.Server) -> int:
    await server.finish_work()
    keys = [key async for key in server.store.scan_iter(count=1000)]
    return sum([await server.store.memory_usage(key, samples=0) or 0 for key in keys])


async def _sizes(effort: Effort) -> Sample:
    rooms = effort.many(_ROOMS)
    async with servers.skippy() as server:
        # What only the first race costs, such as imports, is no part of a size.
        async with connected(server.port, _SEATS, Racer) as racers:
            await start_races(racers)
            await for_each(racers, lambda racer: racer.skip(len(racer.plan)))
        stored_before, empty = await _stored(server), server.memory()

        async with connected(server.port, rooms * _SEATS, Racer) as racers:
            with_players = server.memory()
            await start_races(racers)
            stored_at_start, with_races = await _stored(server), server.memory()

            await for_each(racers, lambda racer: racer.rush(_MOVES))
            stored_with_moves, with_moves = await _stored(server), server.memory()

            paced = await measure(racers, server, effort.seconds(3), 1 / effort.seconds(1))
            await for_each(racers, lambda racer: racer.rush(len(racer.plan)))
            # A query waits until the results are on the boards.
            await racers[-1].ask("history")
            stored_at_end = await _stored(server)

    moves = len(racers) * _MOVES
    return {
        "idle_node": empty,
        "player_in_node": (with_players - empty) / len(racers),
        "race_in_node": (with_races - with_players) / rooms,
        "move_in_node": (with_moves - with_races) / moves,
        "move_in_redis": (stored_with_moves - stored_at_start) / moves,
        "race_in_redis": (stored_at_end - stored_before) / rooms,
        "sent_a_move": paced["bytes_a_second"] * len(racers) / paced["moves_a_second"],
    }


async def _prepare(effort: Effort, _: AsyncExitStack) -> Contenders:
    return {OURS: partial(_sizes, effort)}


SUITE = Suite(
    _prepare,
    (
        Row("An idle node's memory", "idle_node"),
        Row("A connected player, in the node", "player_in_node"),
        Row("A race at its start, in the node", "race_in_node"),
        Row("A move, in the node", "move_in_node"),
        Row("A move, in Redis", "move_in_redis"),
        Row("A finished race, in Redis", "race_in_redis"),
        Row("Sent to the four players for a move", "sent_a_move"),
    ),
    rounds=1,
)
