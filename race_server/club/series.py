"""A series: its own log of rounds, and the table that their results add up to."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from engine.race import Refusal, Settings
from engine.race.view import Plain
from race_server.club.entries import Result
from race_server.club.indexes import Indexes, value_of
from race_server.persistence.small_logs import read_whole
from race_server.protocol.requests import MOST_ROUNDS
from race_server.store import Head, Store


class Terms(Struct, array_like=True, frozen=True):
    """The first entry of the log. Each later one is the code of a round's match."""

    key: str
    host: str
    rounds: int
    settings: Settings
    bots: tuple[int, ...]


class Series(NamedTuple):
    """`matches` includes the lobbies that closed unplayed, which count as no round."""

    code: str
    terms: Terms
    matches: list[str]
    head: Head


def log_name(code: str) -> str:
    return f"series:{code}"


async def read_series(store: Store, code: str) -> Series | None:
    entries, head, _ = await read_whole(store, log_name(code))
    if not entries:
        return None
    try:
        terms = msgspec.msgpack.decode(entries[0], type=Terms)
        matches = [msgspec.msgpack.decode(entry, type=str) for entry in entries[1:]]
    except msgspec.DecodeError:
        raise Refusal("damaged", "this series' log is damaged and can't be read") from None
    return Series(code, terms, matches, head)


async def rounds_played(indexes: Indexes, code: str) -> list[Result]:
    rows = await indexes.store.rows(indexes.series(code), limit=MOST_ROUNDS)
    return [msgspec.convert(value_of(found), Result) for found in rows]


def table(rounds: Sequence[Result]) -> list[Plain]:
    """A round gives a point for taking part and one for each player beaten. Wins break a tie."""
    rows: dict[str, Plain] = {}
    for number, result in enumerate(rounds):
        for place, each in enumerate(result.placings, 1):
            # A bot has a new id in each match, and the same name.
            player = f"bot-{each.name}" if each.scripted else each.player
            blank = {"player": player, "points": 0, "wins": 0, "places": [None] * len(rounds)}
            row = rows.setdefault(player, blank)
            row.update(name=each.name, kind=each.kind)
            row["points"] += len(result.placings) - place + 1
            row["wins"] += place == 1
            row["places"][number] = place
    order = sorted(rows.values(), key=_merit, reverse=True)
    places: dict[tuple[int, int], int] = {}
    for place, row in enumerate(order, 1):
        row["place"] = places.setdefault(_merit(row), place)
    return order


def _merit(row: Plain) -> tuple[int, int]:
    return row["points"], row["wins"]
