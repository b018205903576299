"""Reading one player's profile and history, as a viewer may see them."""

from engine.race.view import Plain
from race_server.club.boards import Paging
from race_server.club.days import day_of
from race_server.club.indexes import Indexes, value_of
from race_server.persistence.match_log import log_name
from race_server.store import EMPTY

_CHART_POINTS = 100
_RIVALS = 50


async def profile(indexes: Indexes, player: str, viewer: str, now: int) -> Plain:
    store, index = indexes.store, indexes.rivals(player)
    if player == viewer:
        rivals = await store.rows(index, limit=_RIVALS, descending=True)
    else:
        rivals = [found for found in await store.get(index, [viewer]) if found]
    careers = await indexes.careers([player, *(found.member for found in rivals)])
    career = careers[player]
    chart = await store.rows(indexes.chart(player), limit=_CHART_POINTS, descending=True)
    rank = await store.rank(indexes.ratings, player)
    return {
        "player": player,
        "name": career.name,
        "races": career.races,
        "wins": career.wins,
        **career.standing(),
        "place": None if rank is None else rank + 1,
        "streak": career.streak(day_of(now)),
        "best": [
            {"goal": goal, "time": time, "moves": moves}
            for goal, (time, moves) in sorted(career.best.items())
        ],
        "chart": [value_of(found) for found in reversed(chart)],
        "rivals": [
            {"player": found.member, "name": careers[found.member].name}
            | dict(zip(("wins", "losses"), value_of(found), strict=True))
            for found in rivals
        ],
    }


async def history(indexes: Indexes, player: str, viewer: str, paging: Paging) -> Plain:
    store, index = indexes.store, indexes.history(player)
    page = await store.rows(index, **paging._asdict(), descending=True)
    matches = [value_of(found) for found in page]
    # A result has the same position in the history of each of its players.
    shared = await store.get(indexes.history(viewer), [found.member for found in page])
    heads = await store.heads([log_name(match["match"]) for match in matches])
    for match, played_in_it, head in zip(matches, shared, heads, strict=True):
        if not (match.pop("public") or played_in_it):
            match.update(match=None, against=[])
        elif head == EMPTY:
            match["match"] = None
    return {"total": await store.count(index), "matches": matches}
