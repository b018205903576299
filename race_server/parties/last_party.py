"""Finds the party whose link the operator most likely wants to send again."""

from engine.party import Party
from race_server.parties.indexes import last_used
from race_server.parties.party_log import PARTY_LOG
from race_server.store import Store, StoreError
from race_server.support import logger

_LOOKED_THROUGH = 50


async def last_party(store: Store) -> Party | None:
    """Prefers a party of several people to those that a player's races against bots leave."""
    alone = None
    try:
        async for party, _ in PARTY_LOG.load_each(store, await last_used(store, _LOOKED_THROUGH)):
            # A tournament's party opens no match, and a quick race's has no host and no link.
            if party.opened and party.hosts:
                if sum(person.member for person in party.people.values()) > 1:
                    return party
                alone = alone or party
    except StoreError as error:
        # The server is serving by now, and sits out an outage.
        logger.warning("the last party could not be looked up", reason=str(error))
        return None
    return alone
