"""Split times, during a race and after it."""

from engine.race import ranked
from engine.race.splits import split_marks, splits
from race_server.club.indexes import Indexes
from race_server.handlers.context import RequestContext
from race_server.handlers.routes import handles
from race_server.matches.views import ROWS_SHOWN
from race_server.protocol.splits import PlayerSplits, Splits, SplitTimes

_RIVALS = 2


# As a search, so that the player's next moves do not wait for it.
@handles(Splits, searches=True)
async def split_times(context: RequestContext, request: Splits) -> SplitTimes:
    race, node = await context.ask(request.match), context.node
    goal = race.table.settings.goal
    finished = race.table.finish is not None and not race.table.policy.sealed
    own = race.seat_of(context.player) if finished else race.own_seat(context.player)
    order = ranked(race)
    others = [seat.number for seat in order if seat is not own]
    shown = set(others[: ROWS_SHOWN if finished else _RIVALS])
    indexes = await (node.queries.indexes() if finished else Indexes.current(node.store))
    career = await indexes.career(context.player)
    return SplitTimes(
        marks=list(split_marks(goal)),
        players=[
            PlayerSplits(seat.who.player, seat.who.name, list(splits(seat, goal)))
            for seat in order
            if seat is own or seat.number in shown
        ],
        best=career.best_splits.get(goal, []),
    )
