"""An evening's knockout: entrants go wherever the tournament sends them."""

import asyncio

from tests.chaos.ledger import ToldOfTournament
from tests.chaos.racer import LONGEST_MATCH


class TournamentEvening:
    def __init__(self, table):
        self._table, self._told = table, ToldOfTournament()

    async def spend(self, stack):
        table, told = self._table, self._told
        names = [f"Entrant {number}" for number in range(table.random.choice((4, 5)))]
        owner, *_ = clients = [await table.connect(stack, name) for name in names]
        async with asyncio.timeout(3 * LONGEST_MATCH):
            # Heats wait for as long as any fault lasts, so nobody forfeits.
            terms = {"heat_size": 2, "pause": LONGEST_MATCH, "countdown": 0.2, "goal": 26}
            tournament = await owner.tournaments.create("Knockout", spectator_delay=0, **terms)
            table.ledger.tournaments[tournament.code] = told
            entries = await asyncio.gather(*(x.tournaments.enter(tournament.code) for x in clients))
            told.entrants = [client.player for client in clients]
            await tournament.start()
            async with asyncio.TaskGroup() as group:
                for client, entry in zip(clients, entries, strict=True):
                    group.create_task(self._take_part(client, entry))
            told.state = await tournament.finished()
            for code in told.heats:
                table.ledger.about(code).record = await owner.record(code)
                table.last_match = code, owner.token

    async def _take_part(self, client, tournament):
        table = self._table
        async for code in tournament.heats():
            self._told.heats.setdefault(code, set()).add(client.player)
            told = table.ledger.about(code)
            table.logs_in_play = [f"match:{code}", f"tournament:{tournament.code}"]
            seat = await client.join(code)
            table.entered.append(seat)
            await seat.until(lambda seat=seat: seat.dealt)
            await table.race(seat)
            await seat.until(lambda seat=seat: seat.phase == "finished" and seat.live)
            told.boards.append((client.name, client.player, seat.board.to_json()))
            table.entered.remove(seat)
            await seat.leave()
