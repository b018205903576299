"""The requests that read ratings, boards and profiles."""

from race_server.club.handlers import boards, splits, teams

ROUTES = (boards.routes, splits.routes, teams.routes)
