"""What players and teams are called. Players whose names look the same get a tag."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from typing import Protocol

from race_server.protocol.names import shows_something, without_blanks


class Named(Protocol):
    @property
    def player(self) -> str: ...

    @property
    def name(self) -> str: ...


def team_letter(team: int) -> str:
    return chr(ord("A") + team - 1)


def tagged(name: str, player: str) -> str:
    """`Ada#k3xq`. The kind and the hyphen that begin a bot's or a ghost's id are left out."""
    return f"{name}#{player.rpartition('-')[2][:4]}"


def distinct_names(rows: Iterable[Named]) -> dict[str, str]:
    """Each player's name by id, as `Ada#k3xq` where it looks like another's, or like nothing.

    Only those of one kind are compared: Ada's ghost is told from Ada by its label.
    """
    named = {row.player: (_kind(row), row.name) for row in rows}
    uses = Counter((kind, skeleton(name)) for kind, name in named.values())
    return {
        player: name
        if uses[kind, skeleton(name)] == 1 and shows_something(name)
        else tagged(name, player)
        for player, (kind, name) in named.items()
    }


def labelled_names(rows: Collection[Named]) -> dict[str, str]:
    """As `distinct_names`, with `(bot)` or `(ghost)` after those that are."""
    names = distinct_names(rows)
    return {row.player: names[row.player] + kind_note(row) for row in rows}


def kind_note(row: Named) -> str:
    return "" if _kind(row) == "person" else f" ({_kind(row)})"


def _kind(row: Named) -> str:
    """Boards and chat list only people, so their rows have no `kind`."""
    return getattr(row, "kind", "person")


@lru_cache(maxsize=4096)
def skeleton(name: str) -> str:
    """A text that is equal for names that look alike, in any letter case.

    `clients/web/base/look-alikes.ts` does the same in the browser.
    """
    text = without_blanks(unicodedata.normalize("NFKD", name)).translate(prototypes())
    # Since I reads as l, so must i, or Ian and ian would differ.
    return text.lower().translate(prototypes()).replace("i", "l")


@cache
def prototypes() -> dict[int, str]:
    """By code point, the text that Unicode lists each confusable character as looking like."""
    from confusable_homoglyphs.confusables import confusables_data  # slow to load

    # The library lists each pair both ways, and puts direction marks around right-to-left text.
    alike = {
        without_blanks(text): [without_blanks(each["c"]) for each in others]
        for text, others in confusables_data.items()
    }
    return {
        ord(text): others[0]
        for text, others in alike.items()
        if len(text) == len(others) == 1 and unicodedata.is_normalized("NFKD", text)
        if others[0] and (len(alike[others[0]]) > 1 or len(others[0]) > 1 or others[0] < text)
    }
