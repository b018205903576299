"""Looks after a round's open heats: starts them together, and collects their results."""

from collections.abc import Iterator, Mapping, Sequence

from engine.race import Race
from engine.race import commands as race_cmd
from engine.refusal import Refusal
from engine.tournament import Heat, Tournament
from engine.tournament import commands as cmd
from engine.tournament.decide_reports import LEAST_WAIT
from race_server.matches.match_type import Matches
from race_server.runtime.registry import ask_all, is_unavailable
from race_server.support.clock import Clock
from race_server.support.pacing import take_turn
from race_server.tournaments import heats

# Milliseconds between looks at the heats that this node doesn't hold, in case theirs has died.
_SWEEP = 10_000
# Milliseconds that players need to reconnect, once a server is back.
_COMING_BACK = 10_000


class Referee:
    """Referees one tournament on one node. Several nodes may do so, and reach the same verdicts.

    `running_since` is when the node started. Nobody can have reached it before that.
    """

    def __init__(self, clock: Clock, matches: Matches, running_since: int) -> None:
        self._clock = clock
        self._matches = matches
        self._back_at = running_since
        self._swept_at = 0
        self._swept_for: object = None
        # For each heat that nobody is playing in: its last signs of life, and since when.
        self._quiet: dict[str, tuple[object, int]] = {}

    def note_outage(self) -> None:
        """Time in which the store can't be reached counts against no player."""
        self._back_at = self._clock()
        self._quiet.clear()

    async def look_at_heats(self, state: Tournament) -> Sequence[cmd.Report]:
        """Brings the heats into line with the bracket, and gives the reports for the tournament."""
        # A new start or a new wait must reach every heat, so it makes a sweep due.
        now = self._clock()
        times = {(heat.starts_by, heat.starts_at, heat.is_unraced) for heat in state.latest_round}
        sweeps = now >= self._swept_at + _SWEEP or times != self._swept_for
        races = await self._give_orders(state, sweeps)
        if sweeps:
            self._swept_at, self._swept_for = now, times
        return await self._results(state, races) or await self._start(state)

    def held_races(self, state: Tournament) -> Iterator[Race]:
        """The matches of the current heats that are in this node's memory."""
        return filter(None, (self._held(heat) for heat in state.open_heats))

    async def _give_orders(self, state: Tournament, sweeps: bool) -> dict[str, Race | None]:
        """Gives the matches that it looked at, with None for one that is lost."""
        races: dict[str, Race | None] = {}
        orders: dict[str, list[race_cmd.Command]] = {}
        for heat in () if state.finish else state.latest_round:
            if heat.match is None or (heat.is_over and not heat.is_unraced):
                continue
            await take_turn()
            race = self._held(heat)
            if race is None and not sweeps and state.gone.isdisjoint(heat.players):
                continue
            race = races[heat.match] = race or await self._matches.find_unless_lost(heat.match)
            if race and not race.info.finish:
                commands = heats.orders(state, heat, race)
                if commands := commands or [race_cmd.CloseHeat()] * self._is_deserted(race):
                    orders[heat.match] = commands
        # In one commit, so that all the round's heats hear of the start at once.
        answers = await ask_all((self._matches.open(code), x) for code, x in orders.items())
        for code, answer in zip(orders, answers, strict=True):
            if not isinstance(answer, Refusal):
                races[code] = answer
            elif is_unavailable(answer):
                raise Refusal(answer.code, "heat_unreachable", "a heat can't be reached")
            else:
                # It has moved on since it was read, so the next look has to decide again.
                self._swept_at = 0
        return races

    def _is_deserted(self, race: Race) -> bool:
        code, patience, now = race.info.match, heats.patience(race), self._clock()
        if patience is None:
            self._quiet.pop(code, None)
            return False
        signs = heats.signs_of_life(race)
        if self._quiet.get(code, (None, 0))[0] != signs:
            self._quiet[code] = signs, now
        return now >= self._quiet[code][1] + patience

    async def _results(
        self, state: Tournament, races: Mapping[str, Race | None]
    ) -> list[cmd.Report]:
        results: list[cmd.Report] = []
        for code in (x.match for x in state.open_heats if x.match and x.match in races):
            race = races[code]
            if race and race.info.finish:
                race = await self._matches.find_confirmed(code)
            if race is None or race.info.finish:
                results.append(heats.result(code, race))
        return results

    async def _start(self, state: Tournament) -> list[cmd.Report]:
        """The round starts once everyone is in, or with those who are when the break has ended."""
        if (starts_by := state.starts_by) is None:
            return []
        now, present = self._clock(), dict[str, int]()
        is_full = is_attended = True
        # Those in memory go first: one that is not full spares loading the rest.
        waiting = (heat for heat in state.open_heats if heat.is_waiting)
        for heat in sorted(waiting, key=lambda heat: self._held(heat) is None):
            assert heat.match is not None
            race = self._held(heat) or await self._matches.find_unless_lost(heat.match)
            here = present[heat.match] = heats.people_in(state, race) if race else 0
            expected = sum(not state.entrants[x].level for x in state.remaining(heat))
            is_full &= here >= expected
            is_attended &= here > 0 or not expected
            if not is_full and now < starts_by:
                return []
        if not is_full and self._back_at > max(state.waiting_since, starts_by - _COMING_BACK):
            return [cmd.WaitAgain(starts_by)]
        if not is_attended and now < state.waiting_since + LEAST_WAIT:
            return []
        return [cmd.StartHeats(starts_by, present)]

    def _held(self, heat: Heat) -> Race | None:
        match = self._matches.held(heat.match) if heat.match else None
        return match.state if match and not match.damage else None
