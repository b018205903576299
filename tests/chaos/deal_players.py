"""A party's week: a race, a posted deal that all play, a new season, and a deal that runs out."""

import asyncio
import contextlib

from clients.sdk import Refused, SkippyError
from tests.chaos.ledger import ToldOfParty
from tests.chaos.party_players import RACERS, PartyEvening
from tests.chaos.racer import LONGEST_MATCH

# Seconds until a deadline that nobody meets, and until one that falls during an attempt.
FAR, NEAR = 3600, 3


class DealEvening(PartyEvening):
    def __init__(self, table):
        super().__init__(table, series=False)

    async def spend(self, stack):
        table = self._table
        racers = [await table.connect(stack, f"Racer {number}") for number in range(RACERS)]
        twins = [await table.connect(stack, each.name, each.token) for each in racers]
        created = await racers[0].request("create", countdown=0.2, goal=26)
        code = created["match"]
        self._told = self._ledger.parties[created["party"]] = ToldOfParty(None, [code])
        self._parties = [await each.parties.follow(created["party"]) for each in racers]
        async with asyncio.timeout(LONGEST_MATCH):
            await self._enter(code, racers, await table.connect(stack, "Watcher"))
            await self._play(code, None)
            # A deal waits for every member, and the spectator has become one.
            watcher = table.entered[-1].client.player
            await racers[0].request("kick", match=code, player=watcher)
            self._told.banned[watcher], table.entered = code, []
            await self._post_and_play(racers, twins, FAR)
            await self._parties[0].new_season()
            await self._post_and_play(racers, twins, NEAR)

    async def _post_and_play(self, racers, twins, seconds):
        party, posted = self._parties[0], None
        while posted is None:
            # An outage can outlast the deadline.
            with unless_too_late():
                closes_at = racers[0].now() + seconds * 1000
                posted = await party.post_deal(closes_at, goal=26, countdown=0)
        attempts = self._told.deals[posted] = {}
        for racer, twin in list(zip(racers, twins, strict=True))[: 2 if seconds == NEAR else None]:
            with unless_too_late():
                ids = {"party": party.code, "deal": posted}
                replies = await asyncio.gather(
                    *(x.request("play_deal", **ids) for x in (racer, twin))
                )
                if len(codes := {reply["match"] for reply in replies}) > 1:
                    raise SkippyError(f"one player was given the attempts {codes}")
                stays = seconds == NEAR and bool(attempts)
                if await self._attempt(racer, code := codes.pop(), stays):
                    attempts[racer.player] = code
        await party.until(lambda: any(x.closed for x in party.state.deals if x.deal == posted))
        self._told.states.append(party.state)
        for code in attempts.values():
            self._ledger.about(code).record = await racers[0].record(code)

    async def _attempt(self, racer, code, stays):
        """Gives whether it started. One who `stays` is still racing at the deadline."""
        seat = await racer.join(code)
        self._table.entered = [seat]
        self._table.logs_in_play = [f"match:{code}", f"party:{self._parties[0].code}"]
        with unless_too_late():
            await seat.start()
            await seat.until(lambda: seat.dealt or seat.phase == "finished")
            if stays and seat.racing:
                seat.play("s-w")
            else:
                await self._table.race(seat)
        await seat.until(lambda: seat.phase == "finished" and seat.live)
        await seat.settled()
        if (await racer.look(code)).starts_at is None:
            self._ledger.matches.pop(code, None)
            return False
        self._ledger.about(code).boards.append((racer.name, racer.player, seat.board.to_json()))
        return True


@contextlib.contextmanager
def unless_too_late():
    try:
        yield
    except Refused as refusal:
        if refusal.code != "wrong_phase" and refusal.key != "deal_deadline":
            raise
