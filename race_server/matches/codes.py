"""Tells what a code names. Matches, parties, series and tournaments share one space of codes."""

from engine.refusal import Refusal
from race_server.store import EMPTY, Store

# By the noun of its log. An alias holds the code of the party that plays a series.
# A tournament has the code of its party, and so goes before it.
_KINDS = {
    "tournament": "tournament",
    "match": "match",
    "party": "party",
    "series": "series",
    "alias": "series",
}
_RARE = ("tournament", "series", "alias")


async def kind_of(store: Store, code: str) -> str | None:
    """None if the code is free."""
    logs = [f"{noun}:{code}" for noun in _KINDS]
    for (noun, kind), head in zip(_KINDS.items(), await store.heads(logs), strict=True):
        # A damaged page of a file can hide all logs of a rare kind, which must not take every
        # code. It then also hides a name that no log has.
        if head is None and noun in _RARE and await store.heads([f"{noun}:{code}-"]) == [None]:
            continue
        if head != EMPTY:
            return kind
    return None


def no_match(code: str) -> Refusal:
    return Refusal("not_found", "no_match", "there is no match {code} on this server", code=code)


def no_party(code: str) -> Refusal:
    return Refusal("not_found", "no_party", "there is no party {code} on this server", code=code)


def no_series(code: str) -> Refusal:
    return Refusal("not_found", "no_series", "there is no series {code} on this server", code=code)


def no_tournament(code: str) -> Refusal:
    return Refusal(
        "not_found", "no_tournament", "there is no tournament {code} on this server", code=code
    )


def unknown_code(code: str) -> Refusal:
    return Refusal(
        "not_found",
        "unknown_code",
        "no race or party has the code {code} on this server",
        code=code,
    )
