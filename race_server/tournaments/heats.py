"""The matches of a tournament's heats: making them, and what the bracket means for them."""

from dataclasses import dataclass

from engine.race import Entrant, MatchPolicy, Race, placed
from engine.race import commands as cmd
from engine.race.state import Seat
from engine.race.waiting import IDLE_RACERS
from engine.tournament import Heat, Tournament
from engine.tournament.commands import EndHeat, RedoHeat
from engine.tournament.decide import ABANDONED
from engine.tournament.events import Opening
from race_server.matches.creator import MatchCreator
from race_server.matches.initial_events import MatchSpec
from race_server.solving.searches import bot_script
from race_server.solving.worker_process import WorkerProcess
from race_server.support.clock import Clock

# A heat has no host, so what a host would do is asked in the name of nobody.
NO_HOST = ""
# Milliseconds for which a heat runs on for those who have lost their connection without a move.
_RECONNECTING = 20_000


@dataclass
class HeatMaker:
    """A heat's code follows from its number, so it is made once, whichever nodes try."""

    _creator: MatchCreator
    _worker: WorkerProcess
    _clock: Clock

    async def open(self, state: Tournament, heat: Heat, starts_by: int) -> Opening:
        key = f"heat/{state.code}/{state.created.at}/{heat.number}"
        race = await self._creator.create(
            key,
            lambda: self._spec(state, heat, key, starts_by),
            lambda race: race.info.party == state.code,
        )
        policy = race.info.policy
        return Opening(heat.number, race.info.match, policy.starts_by or 0, policy.with_round)

    async def _spec(self, state: Tournament, heat: Heat, key: str, starts_by: int) -> MatchSpec:
        assert heat.deal is not None
        players = {x: state.entrants[x] for x in state.remaining(heat)}
        bots = []
        for player, who in players.items():
            if who.level:
                script = await self._worker.run(bot_script, heat.deal, who.level, f"{key}/{player}")
                bots.append(Entrant(player, who.name, "bot", who.level, script))
        now = self._clock()
        policy = MatchPolicy(
            lobby_closes_at=now + ABANDONED,
            entrants=tuple(players),
            starts_by=starts_by,
            with_round=True,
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
    """Reports a heat's end. All forfeit if it never started. A lost log means racing it again."""
    if race is None:
        return RedoHeat(code)
    seats = placed(race) if race.info.started else []
    places = {x.who.player: place for place, x in seats if _took_part(race, x)}
    starters = len(places) + sum(x.removed for _, x in seats)
    finishers = frozenset(x.who.player for _, x in seats if x.status == "finished")
    return EndHeat(code, places, starters, finishers)


def _took_part(race: Race, seat: Seat) -> bool:
    """A player who took a seat, and left without a move or resigning, counts as absent."""
    is_there = seat.who.script is not None or seat.who.player in race.info.sessions
    return not seat.removed and (is_there or seat.run.n > 0 or seat.status == "resigned")


def was_left_undecided(state: Tournament, race: Race, back_at: int) -> bool:
    """Whether people who are still in the tournament took seats, and none of them took part.

    So too if they were all still racing when the time ran out, before the server was `back_at`.
    """
    people, finish = [x for x in race.seats.values() if x.who.script is None], race.info.finish
    still_in = [x for x in people if x.who.player not in state.gone]
    ran_out = finish and finish.reason in ("time_limit", "grace") and finish.at < back_at
    were_stopped = ran_out and all(seat.status == "timed_out" for seat in still_in)
    return bool(still_in) and (were_stopped or not any(_took_part(race, x) for x in people))


def people_in(state: Tournament, race: Race) -> int:
    """How many entrants are in a heat's lobby. Bots don't count."""
    info = race.info
    return sum(x in info.seat_numbers and x not in state.gone for x in info.sessions)


def patience(race: Race) -> int | None:
    """For how many milliseconds a heat runs on if nothing happens in it.

    None means until its time limit: some racer is connected and has moved, and may be thinking.
    """
    racers = _people_racing(race)
    connected = [seat for seat in racers if seat.who.player in race.info.sessions]
    if not (race.info.policy.with_round and race.info.phase == "racing" and racers):
        return None
    if any(seat.run.n for seat in connected):
        return None
    return IDLE_RACERS if connected or any(seat.run.n for seat in racers) else _RECONNECTING


def signs_of_life(race: Race) -> list[tuple[int, int, str | None]]:
    """A value that changes whenever a racer moves, connects or disconnects."""
    sessions = race.info.sessions
    return [(x.number, x.run.n, sessions.get(x.who.player)) for x in _people_racing(race)]


def _people_racing(race: Race) -> list[Seat]:
    return [x for x in race.seats.values() if x.who.script is None and x.status == "racing"]


def was_beaten(player: str, race: Race) -> bool:
    return any(place > 1 and seat.who.player == player for place, seat in placed(race))


def orders(state: Tournament, heat: Heat, race: Race) -> list[cmd.Command]:
    """The commands that bring an unfinished heat's match into line with the bracket, if any."""
    info = race.info
    if heat.is_unraced:
        return [cmd.End(None)]
    commands = _forfeits(state, race)
    if info.phase == "lobby" and heat.starts_at is not None:
        commands.append(cmd.StartHeat(heat.starts_at))
    elif heat.is_waiting and heat.starts_by and heat.starts_by > (info.policy.starts_by or 0):
        commands.append(cmd.Postpone(heat.starts_by))
    return commands


def _forfeits(state: Tournament, race: Race) -> list[cmd.Command]:
    info = race.info
    gone = state.gone.intersection(info.policy.entrants)
    commands: list[cmd.Command] = []
    for player in gone:
        seat = race.seat_of(player)
        if seat and seat.status == "racing":
            # Nobody is kicked from a ranked race once its countdown has begun.
            can_kick = info.phase == "lobby" or not info.settings.ranked
            # Only a kick tells a connection that it has no seat, as after a withdrawal elsewhere.
            loses_seat = not info.started and player not in state.banned
            kicks = can_kick and (player in state.removed or loses_seat)
            if kicks or seat.who.script is None:
                commands.append(cmd.Kick(NO_HOST, player) if kicks else cmd.Leave(player))
    if info.phase == "lobby" and not gone.isdisjoint(info.awaited):
        commands.append(cmd.Excuse(tuple(gone)))
    rest = set(info.policy.entrants) - gone
    starts_itself = info.phase == "lobby" and not info.policy.with_round
    if starts_itself and gone and rest and rest <= info.seat_numbers.keys():
        commands.append(cmd.Start(NO_HOST))
    return commands
