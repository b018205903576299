"""The requests about one match that need no party."""

from race_server.matches.handlers import actions, hints, lobby

ROUTES = (actions.routes, hints.routes, lobby.routes)
