"""SDK players who spend one evening after another, whatever happens to the servers."""

import asyncio
import contextlib
import itertools
from functools import partial
from random import Random

from clients.sdk import SkippyError, Unreachable
from tests.chaos.deal_players import DealEvening
from tests.chaos.ledger import Witness
from tests.chaos.party_players import PartyEvening
from tests.chaos.racer import race
from tests.chaos.rewinding_players import RewindEvening
from tests.chaos.tournament_players import TournamentEvening

EVENINGS = {
    "series": partial(PartyEvening, series=True),
    "tournament": TournamentEvening,
    "rematches": partial(PartyEvening, series=False),
    "deals": DealEvening,
    "rewinds": RewindEvening,
}


class Table:
    """Holds the `evenings` in turn, each with new connections that are spread over the nodes.

    With `brief`, nobody plays for long, so that a short run has several rounds.
    """

    def __init__(self, ledger, urls, seed, evenings=EVENINGS, brief=False):
        self.ledger, self.random = ledger, Random(seed)
        self.entered, self.logs_in_play = [], []
        # The code of a finished match, and the token of someone who may read it.
        self.last_match = None
        self.winding_up = False
        # Racers resign at once, for a fault that needs a finished match.
        self.giving_up = False
        self._urls, self._evenings, self._brief = urls, itertools.cycle(evenings), brief

    async def run(self):
        while not self.winding_up and not self.ledger.surprises:
            async with contextlib.AsyncExitStack() as stack:
                try:
                    await EVENINGS[next(self._evenings)](self).spend(stack)
                except* (SkippyError, TimeoutError) as errors:
                    where = [(each.code, each.phase, each.live) for each in self.entered]
                    self.ledger.surprises.append(f"{errors.exceptions[0]!r} in {where}")
                finally:
                    self.entered = []

    async def read_last_match(self):
        if self.last_match:
            code, token = self.last_match
            try:
                async with contextlib.AsyncExitStack() as stack, asyncio.timeout(30):
                    reader = await self.connect(stack, "Watcher", token)
                    await reader.look(code)
                    await reader.record(code)
            except TimeoutError:
                raise RuntimeError(f"the finished match {code} could not be read") from None

    async def connect(self, stack, name, token=None):
        urls = self.random.sample(self._urls, len(self._urls))
        while True:
            with contextlib.suppress(Unreachable):
                client = await stack.enter_async_context(Witness(self.ledger, urls, name, token))
                self.ledger.tokens[client.player] = client.token
                return client
            await asyncio.sleep(0.1)

    def race(self, seat, line=None):
        def carries_on():
            return not (self.winding_up or self.giving_up)

        random = Random(self.random.random())
        return race(seat, line, random, carries_on, actions=10 if self._brief else None)
