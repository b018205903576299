"""The query for a profile's trend: the time and moves over par of a player's latest finishes."""

from race_server.club.indexes import Indexes, value_of
from race_server.protocol.club_replies import Finish

_MATCHES_READ = 100


async def trend(indexes: Indexes, player: str) -> list[Finish]:
    """Oldest first. As for best times, only a deal that the player had not seen counts."""
    store = indexes.store
    page = await store.rows(indexes.history(player), limit=_MATCHES_READ, descending=True)
    matches = [match for match in map(value_of, reversed(page)) if match.get("par_key")]
    # Par that was found after the finish is the outcome of an entry of its own.
    late = await store.get(indexes.state, [match["par_key"] for match in matches])
    pars = (value_of(x) if x else match["par"] for match, x in zip(matches, late, strict=True))
    return [
        Finish(
            match["at"], match["goal"], match["time"] + match.get("penalty", 0), match["moves"], par
        )
        for match, par in zip(matches, pars, strict=True)
    ]
