"""The table of a series, which is a party with a number of rounds whose results are in the club."""

from copy import copy
from dataclasses import dataclass, field
from functools import partial

from engine.party import Party
from engine.party.table import add_up, expelled
from race_server.club.entries import Result
from race_server.club.points import points_table, scores_of
from race_server.club.queries import ClubQueries
from race_server.club.results import result_of
from race_server.club.series import rounds_projected
from race_server.matches.codes import no_series
from race_server.matches.match_type import Matches
from race_server.parties.follower import PartyFollower
from race_server.protocol.club_replies import Series
from race_server.runtime.sources import Source, depend_on, with_sources
from race_server.support.pacing import take_turn
from race_server.support.shared_work import SharedWork


@dataclass
class SeriesTables:
    _matches: Matches
    _queries: ClubQueries
    _follower: PartyFollower
    _shared: SharedWork[tuple[Series, set[Source]]] = field(default_factory=SharedWork)

    async def table(self, party: Party, code: str) -> Series:
        """The series with this code, which is the party's current series or an earlier one."""
        if (rounds := party.founded.rounds) is None:
            raise no_series(code)
        work = partial(with_sources, partial(self._add_up, party, code, rounds))
        table, sources = await self._shared.get(code, work)
        for source in sources:
            depend_on(source)
        # A copy, since a reply gets its request's id.
        return copy(table)

    async def _add_up(self, party: Party, code: str, rounds: int) -> Series:
        played, latest_code = await self._rounds(party, code)
        latest = await self._matches.find_readable(latest_code) if latest_code else None
        scores = []
        for result in played:
            scores.append(scores_of(result))
            await take_turn()
        rows = add_up(scores, expelled(party))
        careers = await (await self._queries.indexes()).careers([row.player for row in rows])
        rows = [row._replace(name=careers[row.player].name or row.name) for row in rows]
        table = points_table(rows, scores, rounds)
        return Series(
            series=code,
            rounds=rounds,
            played=len(played),
            match=latest.info.match if latest else None,
            phase=latest.info.phase if latest else "finished",
            finished=len(played) >= rounds,
            matches=[result.match for result in played],
            table=table.rows,
            winners=table.outcome.winners,
            outcome=table.outcome,
            teams=table.teams,
        )

    async def _rounds(self, party: Party, code: str) -> tuple[list[Result], str | None]:
        """The results so far, and the code of the latest round, which may still be running."""
        played = await rounds_projected(await self._queries.indexes(), code)
        if party.series == code:
            party = await self._follower.settle(party.code)
        if party.series != code:
            return played, played[-1].match if played else None
        # Rounds that the projector has not reached are read from their own logs.
        known = {result.match for result in played}
        for match in (x.match for x in party.counted_matches if x.match not in known):
            race = await self._matches.find_readable(match)
            if race and (result := result_of(race)):
                played.append(result)
        return played, party.match
