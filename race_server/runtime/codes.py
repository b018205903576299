"""Which kind of thing has a code. All kinds share one space of codes, so one box takes them all."""

from race_server.store import EMPTY, Store

# By the noun of its log. An alias holds the code of the party that plays a series.
# A tournament has the code of its party, and so goes before it.
KINDS = {
    "tournament": "tournament",
    "match": "match",
    "party": "party",
    "series": "series",
    "alias": "series",
}


async def kind_of(store: Store, code: str) -> str | None:
    """None if the code is free."""
    heads = await store.heads([f"{noun}:{code}" for noun in KINDS])
    taken = (kind for kind, head in zip(KINDS.values(), heads, strict=True) if head != EMPTY)
    return next(taken, None)
