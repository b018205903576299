"""What each request does. A handler gives its reply, or raises a `Refusal`."""

from race_server.handlers import (
    actions,
    advice,
    challenges,
    club,
    continuing,
    creating,
    entering,
    hosting,
    identity,
    lobby,
    party,
    results,
    splits,
    teams,
    tournament,
)
from race_server.handlers.routes import ROUTES, Route

# Importing a module adds its handlers to `ROUTES`.
__all__ = [
    "ROUTES",
    "Route",
    "actions",
    "advice",
    "challenges",
    "club",
    "continuing",
    "creating",
    "entering",
    "hosting",
    "identity",
    "lobby",
    "party",
    "results",
    "splits",
    "teams",
    "tournament",
]
