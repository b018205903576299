"""Finds the attempt at a challenge that a player has begun and walked away from."""

from engine.race import Origin, Race
from race_server.parties.services import PartyServices

_PARTIES_LOOKED_THROUGH = 10


async def open_attempt(services: PartyServices, player: str, challenge: Race) -> Race | None:
    """The player's unfinished race against the challenge's ghosts that began first, if any.

    Each such race is the current match of a party that the player has lately been to.
    """
    origin, terms = Origin("ghost", challenge.info.match), challenge.info.settings
    attempts = []
    async for party in services.visits.recent_parties(player, _PARTIES_LOOKED_THROUGH):
        if party.closed or party.match is None:
            continue
        race = await services.matches.find_readable(party.match)
        if race is None or race.info.phase not in ("countdown", "racing"):
            continue
        if race.info.origin == origin and race.info.settings.rank_by == terms.rank_by:
            seat = race.seat_of(player)
            if seat and seat.who.kind == "person" and not seat.removed and seat.goal == terms.goal:
                attempts.append(race)
    return min(attempts, key=lambda race: race.info.starts_at or 0, default=None)
