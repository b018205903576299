"""What a tournament adds to the rules for its heats: who may come in, and who may be heard."""

from engine.race import Race, Refusal
from race_server.handlers.context import RequestContext
from race_server.modes.tournament import tournament_of


async def require_may_enter(context: RequestContext, race: Race, *, seated: bool) -> None:
    """Those who have left can't take a seat, and those who have a heat to race can't watch."""
    table, player = race.table, context.player
    is_history = table.finish and (seated or not table.policy.sealed)
    state = None if is_history else await tournament_of(context.node, race)
    if state is None:
        return
    if seated:
        if player in state.gone and not race.seat_of(player):
            raise Refusal("forbidden", "you have left this tournament")
    elif heat := state.heat_of(player):
        own = await context.node.matches.find_readable(heat.match) if heat.match else None
        seat = own.seat_of(player) if own else None
        if not (own and own.table.finish) and (seat is None or seat.status == "racing"):
            raise Refusal("forbidden", "you can watch the heats once you have raced your own")


async def require_may_chat(context: RequestContext, race: Race) -> None:
    """All heats share one chat, so racers must not hear from any heat's spectators."""
    state, player = await tournament_of(context.node, race), context.player
    if state is None or player == state.owner:
        return
    if any(player in heat.players and not heat.is_bye for heat in state.latest_round):
        return
    for heat in state.heats_in_hand:
        other = await context.node.matches.find_readable(heat.match) if heat.match else None
        if other and other.table.phase == "racing":
            raise Refusal("forbidden", "spectators can chat again once the round is over")


async def revealed_if_due(context: RequestContext, race: Race) -> Race:
    """The heat as it is once this node has seen to the end of its round, if that has come."""
    table = race.table
    if not (table.finish and table.policy.sealed and table.party):
        return race
    await context.node.tournament_follower.settled(table.party)
    return await context.ask(table.match)


def require_no_heat(race: Race, reason: str) -> None:
    if race.table.policy.is_heat:
        raise Refusal("forbidden", f"this is a tournament's heat: {reason}")
