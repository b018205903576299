"""Creating a tournament exactly once, and finding a player's own."""

from engine.tournament import Tournament
from engine.tournament.events import Created
from engine.tournament.terms import Terms
from race_server.parties.founding import found
from race_server.tournaments import indexes
from race_server.tournaments.services import TournamentServices
from race_server.tournaments.tournament_log import TOURNAMENT_LOG

# Milliseconds for which other nodes leave a tournament alone that is about to get an event.
_HEAD_START = 10_000


async def create(
    services: TournamentServices, key: str, owner: str, name: str, terms: Terms, language: str
) -> Tournament:
    """The tournament for `key`. It has the code of its party, which holds its chat."""
    party = await found(
        services.parties, f"tournament/{key}", owner, name, title=terms.title, language=language
    )
    code = party.code
    await hold_lease(services, code)
    first = TOURNAMENT_LOG.encode(Created(services.clock(), code, key, owner, name, terms))
    state = await services.tournaments.create(code, [first])
    await indexes.note_entry(services.store, owner, state)
    return state


async def hold_lease(services: TournamentServices, code: str) -> None:
    """Call it before the event that gives a tournament work to do."""
    await indexes.tournament_leases(services.store).hold(
        {code: None}, services.clock() + _HEAD_START
    )


async def own_tournaments(services: TournamentServices, player: str) -> list[Tournament]:
    """The latest that a player owns or has entered: running, then to come, then finished."""
    found = []
    for code in await indexes.entered(
        services.store, player, 2 * services.limits.player_tournaments
    ):
        state = await services.tournaments.find_readable(code)
        if state and (player == state.owner or player in state.entrants):
            found.append(state)
    coming = [state for state in reversed(found) if not state.finish]
    coming.sort(key=lambda state: state.phase != "running")
    return coming + [state for state in found if state.finish]
