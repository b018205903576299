"""What a party needs to know when its match is a tournament's heat."""

from collections.abc import Hashable
from typing import Protocol

from engine.race import Race


class Bracket(Protocol):
    """The rules that a tournament adds to one heat, as it stands at one moment."""

    @property
    def version(self) -> tuple[object, ...]:
        """The same objects for as long as the rules give the same answers."""

    def standing(self, player: str) -> Hashable:
        """A key that is equal for players whom the rules treat alike."""

    def require_may_enter(self, player: str, *, seated: bool) -> None: ...

    def require_may_chat(self, player: str) -> None: ...

    def removes(self, asker: str, player: str) -> bool:
        """Whether a kick takes the player out of the tournament. Raises if it is refused."""


class Heats(Protocol):
    async def load(self, race: Race, player: str) -> None:
        """Bring into memory what `bracket` reads to answer for this player."""

    def bracket(self, race: Race) -> Bracket | None:
        """The rules for this heat, or None if the match is not a heat."""

    async def revealed_if_due(self, race: Race) -> Race: ...

    async def remove_entrant(self, tournament: str, asker: str, player: str) -> None: ...


def is_heat(race: Race | None) -> bool:
    return bool(race and race.info.policy.is_heat)
