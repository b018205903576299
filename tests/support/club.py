"""Two nodes on one store, with shortcuts for playing whole matches on secret deals."""

import contextlib
from functools import cache

import pytest

from clients.sdk import Client, Refused
from engine.game import deal
from engine.race import Worth
from engine.race.settings import DAY, day_ends_at
from engine.solver import first_win
from race_server.club.entries import Placing, Result
from race_server.club.ledger import Ledger
from race_server.matches.match_log import MATCH_LOG
from tests.support.racing import play_line
from tests.support.server import running
from tests.support.stores import add_at_end
from tests.support.wire import PATIENCE

# For a test of the fixture `club` whose outcome could differ between the stores.
on_each_store = pytest.mark.parametrize("club", ["sqlite", "redis"], indirect=True)


class Club(contextlib.AsyncExitStack):
    def __init__(self, options, clock):
        super().__init__()
        self.options, self.clock, self.servers = options, clock, []
        self._clients = 0

    async def add_node(self, **settings):
        server = running(self.options, clock=self.clock, **settings)
        self.servers.append(await self.enter_async_context(server))
        return self.servers[-1]

    @property
    def store(self):
        return self.servers[0].node.store

    async def player(self, name, **options):
        """Each is on the other node from the one before."""
        self._clients += 1
        url = self.servers[self._clients % len(self.servers)].url
        client = Client(url, name=name, **{"timeout": 2 * PATIENCE, **options})
        return await self.enter_async_context(client)

    async def players(self, *names):
        return [await self.player(name) for name in names]

    async def start(self, code, *clients):
        seats = [await client.join(code) for client in clients]
        await next(seat for seat in seats if seat.is_host).start()
        for seat in seats:
            await seat.until(lambda seat=seat: seat.dealt)
        return seats

    async def play(self, code, *clients):
        """They place in the order given: all but the last bring a card home, and all resign."""
        seats = await self.start(code, *clients)
        for seat in seats[:-1]:
            await self.lead(seat)
        await finish(seats)
        return code

    async def race(self, *clients, **settings):
        return await self.play(await clients[0].create(countdown=0, **settings), *clients)

    async def play_ranked(self, seats):
        """They place in the order given: the first reaches the goal, and the rest get under way."""
        await self.win(seats[0], seconds=80)
        for seat in seats[1:]:
            await self.win(seat, seconds=1, home=12)
        await finish(seats)
        return seats[0].code

    async def ranked_race(self, *clients, **settings):
        code = await clients[0].create(countdown=0, ranked=True, goal=26, **settings)
        return await self.play_ranked(await self.start(code, *clients))

    async def settle(self, *clients):
        await settle(self.store, [x.player for x in clients], [x.name for x in clients])

    async def win(self, seat, seconds, home=None):
        """Reach the goal, or `home`, in a little over that time."""
        _, line = await secret_line(self.servers[0], seat.code, home)
        self.clock.skip(seconds)
        await play_line(seat, line)

    async def lead(self, seat):
        """Bring a card home, without which a race decides nothing."""
        await self.win(seat, seconds=0.5, home=2)

    async def damage(self, code, client):
        """Spoil a match's log, and see that the client's node has noticed."""
        await add_at_end(self.store, MATCH_LOG.name(code), b"\xc1")
        with pytest.raises(Refused, match="damaged"):
            await client.look(code)

    async def daily(self, client, seconds=None):
        """An attempt that wins in that time, or without one resigns."""
        (seat,) = await self.start(await client.create(daily=True, countdown=0), client)
        if seconds is not None:
            await self.win(seat, seconds)
        await finish([seat])
        return seat


async def settle(store, players, names):
    """Put 60 ranked races in the ledger, which list these players on the leaderboard in order."""
    field, results = list(zip(players, names, strict=True)), []
    for number in range(60):
        placings = tuple(
            Placing(
                *(*who, "person", False, False, "finished", 26, 60, 50_000 + n, 50_000 + n, False),
                Worth(n + 1, "finished", n == 0, len(field) - n),
            )
            for n, who in enumerate(field if number % 5 else field[::-1])
        )
        at = number * 60_000
        terms = f"{players[0]}{number}", at, at, "race", None, 26, False, True, placings
        results.append(Result(*terms, revision=3, ranked=True))
    await Ledger(store).append(results)


@cache
def winning_line(seed):
    return first_win(deal(seed)).moves


async def secret_line(server, code, home=None):
    """A match's deal, and the moves to its goal or to `home`, by looking at the server's secret."""
    table = (await server.node.matches.find(code)).info
    board, line = table.deal.board, []
    for move in winning_line(table.deal.seed):
        if board.home < (home or table.settings.goal):
            board = table.deal.play(board, move)
            line.append(str(move))
    return table.deal, line


async def finish(seats):
    for seat in seats:
        await seat.until(lambda seat=seat: seat.dealt or seat.phase == "finished")
        if seat.racing:
            await seat.resign()
    for seat in seats:
        await seat.until(lambda seat=seat: seat.phase == "finished")
    # Once one node has answered this, the pages of every node hold the match.
    await seats[0].client.club.leaderboard()


def skip_to_noon(clock):
    clock.skip((day_ends_at(clock()) - clock()) / 1000 + DAY / 2)


@contextlib.asynccontextmanager
async def two_nodes(options, clock):
    async with Club(options, clock) as club:
        await club.add_node()
        await club.add_node()
        yield club
