"""Split times, during a race and after it."""

from engine.race import ranked
from engine.race.scoring.standings import is_handicapped, own_marks, split_marks, splits
from race_server.club.indexes import Indexes
from race_server.club.services import ClubServices
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes
from race_server.matches.lookup import ask_match
from race_server.matches.views import ROWS_SHOWN
from race_server.protocol.splits import PlayerSplits, Splits, SplitTimes

routes = Routes[ClubServices]()

_RIVALS = 2


# It is marked as a search, so that the player's next moves do not wait for its reply.
@routes.handles(Splits, searches=True)
async def split_times(services: ClubServices, caller: Caller, request: Splits) -> SplitTimes:
    race = await ask_match(services.matches, caller, request.match)
    goal = race.info.settings.goal
    finished = race.info.finish is not None and not race.info.policy.is_sealed_for_round
    own = race.seat_of(caller.player) if finished else race.own_seat(caller.player)
    order = ranked(race)
    others = [seat.number for seat in order if seat is not own]
    shown = set(others[: ROWS_SHOWN if finished else _RIVALS])
    indexes = await (services.queries.indexes() if finished else Indexes.current(services.store))
    career = await indexes.career(caller.player)
    return SplitTimes(
        marks=list(split_marks(goal)),
        players=[
            PlayerSplits(
                seat.who.player,
                seat.who.name,
                list(splits(seat, goal)),
                list(own_marks(seat.goal, goal)),
            )
            for seat in order
            if seat is own or seat.number in shown
        ],
        best=[] if own and is_handicapped(race, own) else career.best_splits.get(goal, []),
    )
