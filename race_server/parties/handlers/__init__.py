"""The requests about a party, or about a match and its people."""

from race_server.parties.handlers import (
    creating,
    deals,
    entering,
    hosting,
    next_match,
    party,
    records,
)

ROUTES = (
    creating.routes,
    deals.routes,
    entering.routes,
    hosting.routes,
    next_match.routes,
    party.routes,
    records.routes,
)
