"""SDK players who spend one evening after another in a party, whatever happens to the servers."""

import asyncio
import contextlib
from random import Random

from clients.sdk import Refused, SkippyError, Unreachable
from tests.chaos.ledger import ToldOfParty, Witness
from tests.chaos.racer import race
from tests.conformance import GAMES

RACERS = 3
LONGEST_MATCH = 300


class Table:
    """Racers, a spectator and an intruder, who connect anew over the nodes for each evening.

    With `brief`, nobody plays for long, so that a short run has several rounds.
    """

    def __init__(self, ledger, urls, seed, brief=False):
        self.entered, self.logs_in_play = [], []
        self.winding_up = False
        # Racers resign at once, for a fault that needs a finished match.
        self.giving_up = False
        self._ledger, self._urls, self._random, self._brief = ledger, urls, Random(seed), brief
        self._last_match = None

    async def run(self):
        while not self.winding_up and not self._ledger.surprises:
            async with contextlib.AsyncExitStack() as stack:
                try:
                    await self._spend_evening(stack)
                except* (SkippyError, TimeoutError) as errors:
                    where = [(each.code, each.phase, each.live) for each in self.entered]
                    self._ledger.surprises.append(f"{errors.exceptions[0]!r} in {where}")
                finally:
                    self.entered = []

    async def read_last_match(self):
        if self._last_match:
            code, token = self._last_match
            async with contextlib.AsyncExitStack() as stack, asyncio.timeout(30):
                reader = await self._connect(stack, "Watcher", token)
                await reader.look(code)
                await reader.record(code)

    async def _connect(self, stack, name, token=None):
        urls = self._random.sample(self._urls, len(self._urls))
        while True:
            with contextlib.suppress(Unreachable):
                return await stack.enter_async_context(Witness(self._ledger, urls, name, token))
            await asyncio.sleep(0.1)

    async def _spend_evening(self, stack):
        """A race on a known deal and its rematches, or a series and the first round of the next."""
        names = ["Watcher", "Intruder", *(f"Racer {number}" for number in range(RACERS))]
        watcher, intruder, *racers = [await self._connect(stack, name) for name in names]
        game, rounds = self._random.choice(GAMES), self._random.choice((None, 2, 3))
        deal = {"rounds": rounds} if rounds else {"seed": game["seed"]}
        created = await racers[0].request("create", countdown=0.2, goal=26, **deal)
        code, line = created["match"], None if rounds else game["win"].split()
        told = self._ledger.parties[created["party"]] = ToldOfParty(rounds)
        party = await watcher.parties.follow(created["party"])
        while True:
            told.matches.append(code)
            self._ledger.about(code)
            self.logs_in_play = [f"match:{code}", f"party:{party.code}"]
            async with asyncio.timeout(LONGEST_MATCH):
                await self._enter(code, racers, watcher)
                await self._keep_out(intruder, self.entered[0], told)
                await self._play(code, line)
                await party.until(lambda code=code: code in party.state.matches)
                told.states.append(party.state)
                if self.winding_up or len(told.matches) > (rounds or 2):
                    return
                code, line = await self._go_on(), None

    async def _enter(self, code, racers, watcher):
        before, self.entered = self.entered, []
        self.entered = await asyncio.gather(*(x.join(code) for x in racers), watcher.watch(code))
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
        (*seats, spectator), told = self.entered, self._ledger.about(code)
        await seats[0].say(f"welcome to {code}")
        await asyncio.gather(*map(_start, seats))
        actions = 10 if self._brief else None
        async with asyncio.TaskGroup() as group:
            for seat in seats:
                random = Random(self._random.random())
                group.create_task(race(seat, line, random, self._carries_on, actions))
        for match in self.entered:
            await match.until(lambda match=match: match.phase == "finished" and match.live)
        for seat in seats:
            player = seat.client.player
            told.boards.append((seat.client.name, player, seat.board.to_json()))
            told.boards.append(("Watcher", player, spectator.boards[player].to_json()))
        told.record = await seats[0].client.record(code)
        self._last_match = code, spectator.client.token

    def _carries_on(self):
        return not (self.winding_up or self.giving_up)

    async def _go_on(self):
        """All ask for the next match at once, on whichever node they are."""
        codes = set(await asyncio.gather(*(seat.rematch() for seat in self.entered[:-1])))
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
