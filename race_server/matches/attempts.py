"""Attempts at a deal that players race alone at different times, and that is sealed meanwhile.

An attempt is a match whose code follows from the deal, the player and a count. So asking again,
from any tab, device or node, gives the same one.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from itertools import count
from typing import NamedTuple

from engine.race import MatchPolicy, Origin, Race
from race_server.matches.creator import MatchCreator
from race_server.matches.initial_events import MatchSpec


class SealedDeal(NamedTuple):
    """An attempt can begin until `closes_at`. It ends by `opens_at`, when the deal is revealed.

    A deal that a `party` has posted can be revealed sooner, and its attempts are kept until it is.
    """

    key: str
    origin: Origin
    closes_at: int
    opens_at: int
    party: str | None = None

    async def attempts(
        self,
        creator: MatchCreator,
        player: str,
        first: int,
        terms: Callable[[], Awaitable[MatchSpec]],
    ) -> AsyncIterator[tuple[int, Race]]:
        """The player's attempts with their numbers. Each is made only when it is asked for."""

        async def spec() -> MatchSpec:
            policy = MatchPolicy(
                solo=True,
                lobby_closes_at=self.closes_at,
                sealed_until=self.opens_at,
                sealed=self.party is not None,
            )
            return (await terms())._replace(origin=self.origin, policy=policy, party=self.party)

        for number in count(first):
            key = self._key(player, number)
            yield number, await creator.create(key, spec, partial(self._is_attempt, player))

    async def first_attempt(self, creator: MatchCreator, player: str) -> Race | None:
        """The one that counts, if the player has made it."""
        for number in count():
            race = await creator.find(self._key(player, number), partial(self._is_attempt, player))
            if race is None or not went_unused(race):
                break
        return race

    def _key(self, player: str, number: int) -> str:
        return f"{self.key}/{player}/{number}"

    def _is_attempt(self, player: str, race: Race) -> bool:
        return (race.info.creator, race.info.origin) == (player, self.origin)


def went_unused(race: Race) -> bool:
    """A lobby that closed before the start showed no card, and so was no attempt."""
    return race.info.finish is not None and not race.info.started
