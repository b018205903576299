"""Queries for one player's profile and history, as a viewer may see them."""

import msgspec

from engine.refusal import Refusal
from race_server.club.boards import Paging
from race_server.club.careers import Career
from race_server.club.days import day_of
from race_server.club.indexes import Indexes, value_of
from race_server.club.listing import Listing
from race_server.club.trends import trend
from race_server.matches.match_log import MATCH_LOG
from race_server.protocol import club_replies as replies
from race_server.store import EMPTY

_CHART_POINTS = 100
_RIVALS = 50


async def profile(indexes: Indexes, player: str, viewer: str, now: int) -> replies.Profile:
    store, index = indexes.store, indexes.rivals(player)
    if player == viewer:
        rivals = await store.rows(index, limit=_RIVALS, descending=True)
    else:
        rivals = [found for found in await store.get(index, [viewer]) if found]
    careers = await indexes.careers([player, *(found.member for found in rivals)])
    career = careers[player]
    _require_not_erased(career)
    chart = await store.rows(indexes.chart(player), limit=_CHART_POINTS, descending=True)
    listed = await (await Listing.of(indexes, indexes.ratings)).find(player)
    return replies.Profile(
        player=player,
        name=career.name,
        races=career.races,
        wins=career.wins,
        rating=career.rating if career.rated else None,
        provisional=career.provisional,
        place=listed[0] + 1 if listed else None,
        streak=career.streak(day_of(now)),
        best=[replies.BestTime(goal, *run) for goal, run in sorted(career.best.items())],
        chart=[tuple(value_of(found)) for found in reversed(chart)],
        rivals=[replies.Rival(x.member, careers[x.member].name, *value_of(x)) for x in rivals],
        trend=await trend(indexes, player),
    )


async def history(indexes: Indexes, player: str, viewer: str, paging: Paging) -> replies.History:
    _require_not_erased(await indexes.career(player))
    store, index = indexes.store, indexes.history(player)
    page = await store.rows(index, **paging._asdict(), descending=True)
    matches = [value_of(found) for found in page]
    # A result has the same position in the history of each of its players.
    shared = await store.get(indexes.history(viewer), [found.member for found in page])
    heads = await store.heads([MATCH_LOG.name(match["match"]) for match in matches])
    rivals = {rival for match in matches for rival in match.get("rivals", ())}
    careers = await indexes.careers(list(rivals))
    for match, played_in_it, head in zip(matches, shared, heads, strict=True):
        # A bot or ghost has no career, and keeps the name that it raced under.
        for number, rival in enumerate(match.get("rivals", ())):
            match["against"][number] = careers[rival].name or match["against"][number]
        if not (match.pop("public") or played_in_it):
            match.update(match=None, against=[])
        elif head == EMPTY:
            match["match"] = None
    past = msgspec.convert(matches, list[replies.PastMatch])
    return replies.History(total=await store.count(index), matches=past)


def _require_not_erased(career: Career) -> None:
    if career.erased:
        raise Refusal("not_found", "player_erased", "that player has been erased")
