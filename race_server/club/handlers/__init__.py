"""The requests that read ratings, boards and profiles."""

from race_server.club.handlers import boards, handicaps, splits, teams

ROUTES = (boards.routes, handicaps.routes, splits.routes, teams.routes)
