"""The matches of a tournament's heats: making them, and what the bracket means for them."""

from engine.race import Entrant, MatchPolicy, Race, placed
from engine.race import commands as cmd
from engine.race.settings import milliseconds
from engine.tournament import Heat, Tournament
from engine.tournament.commands import EndHeat, RedoHeat
from engine.tournament.events import Opening
from race_server.matches.creator import MatchCreator
from race_server.matches.initial_events import MatchSpec
from race_server.solving.searches import bot_script
from race_server.solving.worker_process import WorkerProcess
from race_server.support.clock import Clock

# A heat has no host, so what a host would do is asked in the name of nobody.
NO_HOST = ""
# Milliseconds that it takes to hear of a heat and get there, however short the pause.
_LEAST_WAIT = 5_000


class HeatMaker:
    """A heat's code follows from its number, so it is made once, whichever nodes try."""

    def __init__(self, creator: MatchCreator, worker: WorkerProcess, clock: Clock) -> None:
        self._creator = creator
        self._worker = worker
        self._clock = clock

    async def open(self, state: Tournament, heat: Heat) -> Opening:
        key = f"heat/{state.code}/{state.created.at}/{heat.number}"
        race = await self._creator.create(
            key, lambda: self._spec(state, heat, key), lambda race: race.table.party == state.code
        )
        return Opening(heat.number, race.table.match, race.table.policy.starts_by or 0)

    async def _spec(self, state: Tournament, heat: Heat, key: str) -> MatchSpec:
        assert heat.deal is not None
        players = {x: state.entrants[x] for x in heat.players if x not in state.gone}
        bots = []
        for player, who in players.items():
            if who.level:
                script = await self._worker.run(bot_script, heat.deal, who.level, f"{key}/{player}")
                bots.append(Entrant(player, who.name, "bot", who.level, script))
        now, pause = self._clock(), milliseconds(state.terms.pause)
        policy = MatchPolicy(
            lobby_closes_at=now + max(pause, _LEAST_WAIT),
            entrants=tuple(players),
            starts_by=now + pause,
            sealed=sum(not each.is_bye for each in state.latest_round) > 1,
        )
        return MatchSpec(
            NO_HOST,
            heat.deal,
            state.terms.settings,
            scripted=bots,
            at=now,
            policy=policy,
            party=state.code,
            awaited=[player for player, who in players.items() if not who.level],
        )


def result(code: str, race: Race | None) -> EndHeat | RedoHeat:
    """Everyone forfeits a heat that never started. One whose log is lost is raced again."""
    if race is None:
        return RedoHeat(code)
    seats = placed(race) if race.table.started else []
    return EndHeat(code, {seat.who.player: place for place, seat in seats if not seat.removed})


def was_beaten(player: str, race: Race) -> bool:
    return any(place > 1 and seat.who.player == player for place, seat in placed(race))


def forfeits(state: Tournament, race: Race) -> list[cmd.Command]:
    """The commands that take those who have gone out of an unfinished heat: none if they are."""
    table = race.table
    gone = state.gone.intersection(table.policy.entrants)
    commands: list[cmd.Command] = []
    for player in gone:
        seat = race.seat_of(player)
        if seat and seat.status == "racing":
            removed = player in state.removed
            commands.append(cmd.Kick(NO_HOST, player) if removed else cmd.Leave(player))
    if not gone.isdisjoint(table.awaited):
        commands.append(cmd.Excuse(tuple(gone)))
    rest = set(table.policy.entrants) - gone
    if gone and rest and table.phase == "lobby" and rest <= table.seat_numbers.keys():
        commands.append(cmd.Start(NO_HOST))
    return commands
