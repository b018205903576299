"""How a series stands. It is a party with a number of rounds, whose results are in the club."""

from typing import NamedTuple

from engine.party import Party
from engine.race import Race
from race_server.club.entries import Result
from race_server.club.results import result_of
from race_server.club.series import rounds_projected
from race_server.parties.services import PartyServices


class Standing(NamedTuple):
    """`latest` is None if the last round's log is deleted or damaged."""

    rounds: int
    played: list[Result]
    latest: Race | None

    @property
    def finished(self) -> bool:
        return len(self.played) >= self.rounds


async def standing(services: PartyServices, party: Party, code: str) -> Standing:
    """The series with this code, which is the party's current series or an earlier one."""
    played = await rounds_projected(await services.club.queries.indexes(), code)
    latest = played[-1].match if played else None
    if party.series == code:
        party = await services.follower.settle(party.code)
    if party.series == code:
        latest, known = party.match, {result.match for result in played}
        # Rounds that the projector has not reached are read from their own logs.
        for match in (x.match for x in party.counted_matches if x.match not in known):
            race = await services.matches.find_readable(match)
            if race and (result := result_of(race)):
                played.append(result)
    race = await services.matches.find_readable(latest) if latest else None
    return Standing(party.founded.rounds or 0, played, race)
