"""SDK players who race one match after another, whatever happens to the servers."""

import asyncio
import contextlib
from random import Random

from clients.sdk import SkippyError, Unreachable
from engine.game import FACE_DOWN
from tests.chaos.ledger import Witness
from tests.conformance import GAMES

RACERS = 4
LONGEST_MATCH = 150


class Table:
    """Four racers and a spectator, with new connections spread over the nodes for each match."""

    def __init__(self, ledger, urls, seed):
        self.entered = []
        self.winding_up = False
        # Racers resign at once, for a fault that needs a finished match.
        self.giving_up = False
        self._ledger, self._urls, self._random = ledger, urls, Random(seed)

    async def run(self):
        while not self.winding_up:
            async with contextlib.AsyncExitStack() as stack:
                names = ["Watcher", *(f"Racer {number}" for number in range(RACERS))]
                clients = [await self._connect(stack, name) for name in names]
                try:
                    async with asyncio.timeout(LONGEST_MATCH):
                        await self._match(*clients)
                except* (SkippyError, TimeoutError) as errors:
                    where = [(each.code, each.phase, each.live) for each in self.entered]
                    self._ledger.surprises.append(f"{errors.exceptions[0]!r} in {where}")
                finally:
                    self.entered = []

    async def _connect(self, stack, name):
        urls = self._random.sample(self._urls, len(self._urls))
        while True:
            with contextlib.suppress(Unreachable):
                return await stack.enter_async_context(Witness(self._ledger, urls, name))
            await asyncio.sleep(0.1)

    async def _match(self, watcher, host, *guests):
        game = self._random.choice(GAMES)
        code = await host.create(seed=game["seed"], countdown=0.2)
        told = self._ledger.about(code)
        seats = await asyncio.gather(*(client.join(code) for client in (host, *guests)))
        spectator = await watcher.watch(code)
        self.entered = [*seats, spectator]
        async with asyncio.TaskGroup() as group:
            for seat in seats:
                group.create_task(self._race(seat, game["win"].split(), self._random.random()))
        for match in self.entered:
            await match.until(lambda match=match: match.phase == "finished" and match.live)
        for seat in seats:
            player = seat.client.player
            told.boards.append((seat.client.name, player, seat.board.to_json()))
            told.boards.append((watcher.name, player, spectator.boards[player].to_json()))
        told.record = await host.record(code)

    async def _race(self, seat, line, seed):
        random = Random(seed)
        gives_up_at = random.randrange(len(line)) if random.random() < 0.2 else len(line)
        await seat.ready()
        await seat.until(lambda: seat.dealt)
        while seat.racing and _played(seat) < gives_up_at and not self.winding_up:
            # A burst is sent without waiting, so that faults find several actions under way.
            for _ in range(random.randint(1, 8)):
                _act(seat, line, random)
            if random.random() < 0.02:
                await seat.say(f"line {random.random()}")
            await seat.settled()
            if seat.refusal:
                self._ledger.surprises.append(f"{seat.code}: moves taken back: {seat.refusal}")
            await asyncio.sleep(random.uniform(0, 0.2))
            if self.giving_up:
                break
        if not seat.board.won:
            await seat.resign()


def _played(seat):
    return sum(map(len, seat.gestures))


def _act(seat, line, random):
    """An undo, or the next moves of the winning line."""
    if seat.can_undo and random.random() < 0.1:
        seat.undo()
        return
    gesture = []
    for move in line[_played(seat) :][: random.choice((1, 1, 1, 2, 3))]:
        if move.startswith("w") and FACE_DOWN in seat.board.pile("w"):
            break
        gesture.append(move)
        if move == "s-w":
            break
    seat.play(*gesture, auto=random.random() < 0.1)
