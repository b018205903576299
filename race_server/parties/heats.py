"""What a party needs to know when its match is a tournament's heat."""

from typing import Protocol

from engine.race import Race
from engine.refusal import Refusal


class Heats(Protocol):
    """The rules that a tournament adds. They leave any other match as it is."""

    async def require_may_enter(self, player: str, race: Race, *, seated: bool) -> None: ...

    async def require_may_chat(self, player: str, race: Race) -> None: ...

    async def revealed_if_due(self, race: Race) -> Race: ...

    async def remove_entrant(self, asker: str, player: str, race: Race) -> bool: ...

    async def is_tournament(self, party: str) -> bool: ...


def require_no_heat(race: Race, reason: str) -> None:
    if race.table.policy.is_heat:
        raise Refusal(
            "forbidden", "is_a_heat", "this is a tournament's heat: {detail}", detail=reason
        )
