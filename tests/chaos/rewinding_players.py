"""A race that one player wins, after which the others, who are stuck, go back and play on."""

import asyncio
from functools import cache

from engine.game import deal
from engine.solver import first_win
from tests.chaos.deal_players import unless_too_late
from tests.chaos.ledger import ToldOfParty
from tests.chaos.party_players import RACERS, PartyEvening
from tests.chaos.racer import LONGEST_MATCH
from tests.support.boards import careless_line
from tests.support.racing import play_line

# Careless play loses this deal.
SEED = "example-7"


@cache
def _lines():
    dealt = deal(SEED)
    return [list(map(str, line)) for line in (first_win(dealt).moves, careless_line(dealt))]


class RewindEvening(PartyEvening):
    def __init__(self, table):
        super().__init__(table, series=False)

    async def spend(self, stack):
        table = self._table
        racers = [await table.connect(stack, f"Racer {number}") for number in range(RACERS)]
        created = await racers[0].request("create", countdown=0.2, seed=SEED)
        code, party = created["match"], created["party"]
        self._ledger.parties[party] = ToldOfParty(None, [code])
        table.logs_in_play = [f"match:{code}", f"party:{party}"]
        async with asyncio.timeout(LONGEST_MATCH):
            watcher = await table.connect(stack, "Watcher")
            followed = await watcher.parties.follow(party)
            await self._enter(code, racers, watcher)
            await self._play(code, None)
            await followed.until(lambda: code in followed.state.matches)

    async def _race(self, seat, line):
        winning, losing = await asyncio.to_thread(_lines)
        if seat is self._table.entered[0]:
            return await play_line(seat, winning)
        await play_line(seat, losing)
        await seat.until(lambda: "rewind" in seat.may or not seat.racing)
        if seat.racing:
            with unless_too_late():
                await seat.rewind()
        return await self._table.race(seat)
