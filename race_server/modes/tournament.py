"""Creating a tournament exactly once, and finding a player's own."""

from engine.race import Race
from engine.tournament import Tournament
from engine.tournament.events import Created, Terms
from race_server.modes.node import Node
from race_server.modes.party import found
from race_server.persistence.small_logs import try_append
from race_server.persistence.tournament_log import TOURNAMENT_LOG
from race_server.store import EMPTY
from race_server.tournaments import indexes

# Milliseconds for which other nodes leave a tournament alone that is about to get an event.
_HEAD_START = 10_000


async def create(node: Node, key: str, owner: str, name: str, terms: Terms) -> Tournament:
    """The tournament for `key`. It has the code of its party, which holds its chat."""
    code = (await found(node, f"tournament/{key}", owner, name, title=terms.title)).code
    await hold_lease(node, code)
    first = TOURNAMENT_LOG.encode(Created(node.clock(), code, key, owner, name, terms))
    await try_append(node.store, TOURNAMENT_LOG.name(code), EMPTY, [first])
    state = await node.tournaments.open(code).ask()
    await indexes.note_entry(node.store, owner, state)
    return state


async def hold_lease(node: Node, code: str) -> None:
    """Call it before the event that gives a tournament work to do."""
    await indexes.tournament_leases(node.store).hold({code: None}, node.clock() + _HEAD_START)


async def own_tournaments(node: Node, player: str) -> list[Tournament]:
    """The latest that a player owns or has entered: running, then to come, then finished."""
    found = []
    for code in await indexes.entered(node.store, player, 2 * node.limits.player_tournaments):
        state = await node.tournaments.find_readable(code)
        if state and (player == state.owner or player in state.entrants):
            found.append(state)
    coming = [state for state in reversed(found) if not state.finish]
    coming.sort(key=lambda state: state.phase != "running")
    return coming + [state for state in found if state.finish]


async def tournament_of(node: Node, race: Race) -> Tournament | None:
    """The tournament that a match is a heat of, if it is still stored."""
    table = race.table
    return (
        await node.tournaments.find(table.party) if table.party and table.policy.is_heat else None
    )
