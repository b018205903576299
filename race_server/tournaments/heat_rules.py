"""What a tournament adds to the rules for its heats: who may come in, and who may be heard."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from engine.race import Race, RaceLimits
from engine.refusal import Refusal
from engine.tournament import Tournament
from engine.tournament.commands import Remove
from engine.tournament.decide import decide
from race_server.matches.match_type import Matches
from race_server.parties.heats import Bracket
from race_server.support.clock import Clock
from race_server.tournaments.follower import TournamentFollower
from race_server.tournaments.tournament_type import Tournaments


async def must_race(matches: Matches, state: Tournament, player: str) -> bool:
    """Whether a player has a current heat, and is not done in it."""
    if (heat := state.heat_of(player)) is None:
        return False
    own = await matches.find_readable(heat.match) if heat.match else None
    return _is_to_race(own, player)


def _is_to_race(own: Race | None, player: str) -> bool:
    seat = own.seat_of(player) if own else None
    return not (own and own.info.finish) and (seat is None or seat.status == "racing")


class _Round(NamedTuple):
    """`to_race` has the match of each player who has a current heat, if it has been made."""

    to_race: dict[str, str | None]
    drawn: set[str]
    field: set[str]
    has_started: bool


@lru_cache(maxsize=1)
def _round_of(state: Tournament) -> _Round:
    open_heats = state.open_heats
    return _Round(
        {player: heat.match for heat in open_heats for player in state.remaining(heat)},
        {player for heat in state.latest_round if not heat.is_bye for player in heat.players},
        set(state.field),
        any(not heat.is_waiting for heat in open_heats),
    )


class _Bracket(NamedTuple):
    state: Tournament
    race: Race
    matches: Matches
    now: int
    limits: RaceLimits

    @property
    def version(self) -> tuple[object, ...]:
        return (self.state,)

    def standing(self, player: str) -> Hashable:
        state, now = self.state, _round_of(self.state)
        if player == state.owner or player not in state.entrants:
            return player == state.owner
        racing = now.to_race.get(player) if self._must_race(player) else False
        return player in state.gone, player in now.drawn, player in now.field, racing

    def require_may_enter(self, player: str, *, seated: bool) -> None:
        """Those who have left can't take a seat, and those who have a heat to race can't watch."""
        info = self.race.info
        if info.finish and (seated or not info.policy.sealed):
            return
        if seated and player in self.state.gone and not self.race.seat_of(player):
            raise Refusal("forbidden", "left_tournament", "you have left this tournament")
        if not seated and self._must_race(player):
            raise Refusal(
                "forbidden",
                "watch_after_heat",
                "you can watch the heats once you have raced your own",
            )

    def require_may_chat(self, player: str) -> None:
        """All heats share one chat, so racers must not hear from any heat's spectators."""
        now = _round_of(self.state)
        is_racing = now.has_started or self.race.info.phase == "racing"
        if is_racing and player != self.state.owner and player not in now.drawn:
            raise Refusal(
                "forbidden", "chat_after_round", "spectators can chat again once the round is over"
            )

    def removes(self, asker: str, player: str) -> bool:
        state = self.state
        if state.finish or player not in _round_of(state).field or player == asker:
            return False
        return bool(decide(state, Remove(asker, player), self.now, self.limits))

    def _must_race(self, player: str) -> bool:
        to_race = _round_of(self.state).to_race
        own = self.matches.held(to_race.get(player) or "")
        return player in to_race and _is_to_race(own.state if own else None, player)


@dataclass
class HeatRules:
    _matches: Matches
    _tournaments: Tournaments
    _follower: TournamentFollower
    _clock: Clock
    _limits: RaceLimits

    async def load(self, race: Race, player: str) -> None:
        state = await self._tournaments.find_readable(race.info.party) if race.info.party else None
        if state and (own := _round_of(state).to_race.get(player)) and own != race.info.match:
            await self._matches.find_readable(own)

    def bracket(self, race: Race) -> Bracket | None:
        code = race.info.party if race.info.policy.is_heat else None
        state = (
            self._tournaments.open(code).state if code and self._tournaments.held(code) else None
        )
        return state and _Bracket(state, race, self._matches, self._clock(), self._limits)

    async def revealed_if_due(self, race: Race) -> Race:
        """The heat, after waiting for its deal to be unsealed if its round has just ended."""
        info = race.info
        if not (info.finish and info.policy.is_sealed_for_round and info.party):
            return race
        await self._follower.settled(info.party)
        return await self._matches.open(info.match).ask()

    async def remove_entrant(self, tournament: str, asker: str, player: str) -> None:
        await self._tournaments.open(tournament).ask(Remove(asker, player))
