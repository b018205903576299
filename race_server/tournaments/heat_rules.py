"""What a tournament adds to the rules for its heats: who may come in, and who may be heard."""

from engine.race import Race
from engine.refusal import Refusal
from engine.tournament import Tournament
from engine.tournament.commands import Remove
from race_server.matches.match_type import Matches
from race_server.tournaments.follower import TournamentFollower
from race_server.tournaments.tournament_type import Tournaments


async def must_race(matches: Matches, state: Tournament, player: str) -> bool:
    """Whether a player has a heat in hand, and is not done in it."""
    if (heat := state.heat_of(player)) is None:
        return False
    own = await matches.find_readable(heat.match) if heat.match else None
    seat = own.seat_of(player) if own else None
    return not (own and own.table.finish) and (seat is None or seat.status == "racing")


class HeatRules:
    def __init__(
        self, matches: Matches, tournaments: Tournaments, follower: TournamentFollower
    ) -> None:
        self._matches = matches
        self._tournaments = tournaments
        self._follower = follower

    async def require_may_enter(self, player: str, race: Race, *, seated: bool) -> None:
        """Those who have left can't take a seat, and those who have a heat to race can't watch."""
        table = race.table
        is_history = table.finish and (seated or not table.policy.sealed)
        state = None if is_history else await self._tournament_of(race)
        if state is None:
            return
        if seated:
            if player in state.gone and not race.seat_of(player):
                raise Refusal("forbidden", "left_tournament", "you have left this tournament")
        elif await must_race(self._matches, state, player):
            raise Refusal(
                "forbidden",
                "watch_after_heat",
                "you can watch the heats once you have raced your own",
            )

    async def require_may_chat(self, player: str, race: Race) -> None:
        """All heats share one chat, so racers must not hear from any heat's spectators."""
        state = await self._tournament_of(race)
        if state is None or player == state.owner:
            return
        if any(player in heat.players and not heat.is_bye for heat in state.latest_round):
            return
        for heat in state.heats_in_hand:
            other = await self._matches.find_readable(heat.match) if heat.match else None
            if other and other.table.phase == "racing":
                raise Refusal(
                    "forbidden",
                    "chat_after_round",
                    "spectators can chat again once the round is over",
                )

    async def revealed_if_due(self, race: Race) -> Race:
        """A heat's deal is revealed when its round ends. If that has happened, wait for it."""
        table = race.table
        if not (table.finish and table.policy.sealed and table.party):
            return race
        await self._follower.settled(table.party)
        return await self._matches.open(table.match).ask()

    async def remove_entrant(self, asker: str, player: str, race: Race) -> bool:
        """Take a player out of the heat's tournament. False if they are not racing in one."""
        state = await self._tournament_of(race)
        if state is None or state.finish or player not in state.field or player == asker:
            return False
        await self._tournaments.open(state.code).ask(Remove(asker, player))
        return True

    async def is_tournament(self, party: str) -> bool:
        return await self._tournaments.find(party) is not None

    async def _tournament_of(self, race: Race) -> Tournament | None:
        code = race.table.party
        return await self._tournaments.find(code) if code and race.table.policy.is_heat else None
