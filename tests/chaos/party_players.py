"""An evening in a party: racers, a spectator who follows its table, and an intruder."""

import asyncio
import contextlib

from clients.sdk import Refused, SkippyError
from tests.chaos.ledger import ToldOfParty
from tests.chaos.racer import LONGEST_MATCH
from tests.conformance import GAMES

RACERS = 3


class PartyEvening:
    """A race on a known deal and its rematches, or a public `series` and one round of the next."""

    def __init__(self, table, series):
        self._table, self._series = table, series
        self._ledger, self._random = table.ledger, table.random

    async def spend(self, stack):
        names = ["Watcher", "Intruder", *(f"Racer {number}" for number in range(RACERS))]
        watcher, intruder, *racers = [await self._table.connect(stack, name) for name in names]
        game, rounds = (
            self._random.choice(GAMES),
            self._random.choice((2, 3)) if self._series else None,
        )
        deal = {"rounds": rounds, "public": True} if rounds else {"seed": game["seed"]}
        created = await racers[0].request("create", countdown=0.2, goal=26, **deal)
        code, line = created["match"], None if rounds else game["win"].split()
        told = self._ledger.parties[created["party"]] = ToldOfParty(rounds)
        party = await watcher.parties.follow(created["party"])
        while True:
            told.matches.append(code)
            self._ledger.about(code)
            self._table.logs_in_play = [f"match:{code}", f"party:{party.code}"]
            async with asyncio.timeout(LONGEST_MATCH):
                await self._enter(code, racers, watcher)
                await self._keep_out(intruder, self._table.entered[0], told)
                await self._play(code, line)
                await party.until(lambda code=code: code in party.state.matches)
                told.states.append(party.state)
                if self._table.winding_up or len(told.matches) > (rounds or 2):
                    return
                code, line = await self._go_on(), None

    async def _enter(self, code, racers, watcher):
        before, self._table.entered = self._table.entered, []
        self._table.entered = await asyncio.gather(
            *(x.join(code) for x in racers), watcher.watch(code)
        )
        await asyncio.gather(*(match.leave() for match in before))

    async def _keep_out(self, intruder, host, told):
        """The intruder is kicked from the first lobby, and tries each later one."""
        if told.banned:
            with contextlib.suppress(Refused):
                await intruder.join(host.code)
                raise SkippyError("a banned player was let in")
            return
        await intruder.join(host.code)
        await host.kick(intruder.player)
        told.banned[intruder.player] = host.code
        told.locked = self._random.random() < 0.5
        await host.lock(told.locked)

    async def _play(self, code, line):
        (*seats, spectator), told = self._table.entered, self._ledger.about(code)
        await seats[0].say(f"welcome to {code}")
        await asyncio.gather(*map(_start, seats))
        async with asyncio.TaskGroup() as group:
            for seat in seats:
                group.create_task(self._race(seat, line))
        for match in self._table.entered:
            await match.until(lambda match=match: match.phase == "finished" and match.live)
        for seat in seats:
            player = seat.client.player
            told.boards.append((seat.client.name, player, seat.board.to_json()))
            told.boards.append(("Watcher", player, spectator.boards[player].to_json()))
        told.record = await seats[0].client.record(code)
        self._table.last_match = code, spectator.client.token

    async def _race(self, seat, line):
        await self._table.race(seat, line)

    async def _go_on(self):
        """All ask for the next match at once, on whichever node they are."""
        codes = set(await asyncio.gather(*(seat.rematch() for seat in self._table.entered[:-1])))
        if len(codes) > 1:
            raise SkippyError(f"one rematch led to {codes}")
        return codes.pop()


async def _start(seat):
    try:
        await seat.ready()
    except Refused as refusal:
        # The lobby does not wait long for someone who is cut off.
        if refusal.code != "wrong_phase":
            raise
    await seat.until(lambda: seat.dealt)
