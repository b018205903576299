"""Finds the attempt at a challenge that a player has begun and walked away from."""

from engine.race import Origin, Race
from engine.refusal import Refusal
from race_server.parties import indexes
from race_server.parties.party_log import PARTY_LOG
from race_server.parties.services import PartyServices
from race_server.store.archive.store import is_archived

_PARTIES_LOOKED_THROUGH = 10


async def open_attempt(services: PartyServices, player: str, challenge: Race) -> Race | None:
    """The player's unfinished race against the challenge's ghosts that began first, if any.

    Each such race is the current match of a party that the player has lately been to.
    """
    origin, terms = Origin("ghost", challenge.info.match), challenge.info.settings
    attempts = []
    for code in await indexes.last_visited(services.store, player, _PARTIES_LOOKED_THROUGH):
        race = await _match_under_way(services, code)
        if race and race.info.origin == origin and race.info.settings.rank_by == terms.rank_by:
            seat = race.seat_of(player)
            if seat and seat.who.kind == "person" and not seat.removed and seat.goal == terms.goal:
                attempts.append(race)
    return min(attempts, key=lambda race: race.info.starts_at or 0, default=None)


async def _match_under_way(services: PartyServices, code: str) -> Race | None:
    try:
        party = await services.parties.find_readable(code)
    except Refusal:
        # A ranking does not depend on an archive that is down.
        if not await is_archived(services.store, PARTY_LOG.name(code)):
            raise
        return None
    if party is None or party.closed or party.match is None:
        return None
    race = await services.matches.find_readable(party.match)
    return race if race and race.info.phase in ("countdown", "racing") else None
