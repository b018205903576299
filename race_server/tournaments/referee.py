"""Looks after a round's open heats: starts them together, and collects their results."""

from collections.abc import Iterator, Mapping, Sequence

from engine.race import Race
from engine.race import commands as race_cmd
from engine.race.settings import milliseconds
from engine.refusal import Refusal
from engine.tournament import Heat, Tournament
from engine.tournament import commands as cmd
from engine.tournament.decide_reports import LEAST_WAIT
from race_server.matches.match_type import Matches
from race_server.runtime.registry import ask_all, is_unavailable
from race_server.support.clock import Clock
from race_server.support.pacing import take_turn
from race_server.tournaments import heats
from race_server.tournaments.interruption import RECONNECTING, Interruption

# Milliseconds between looks at the heats that this node doesn't hold, in case theirs has died.
_SWEEP = 10_000


class Referee:
    """Referees one tournament on one node. Several nodes may do so, and reach the same verdicts."""

    def __init__(self, clock: Clock, matches: Matches, interruption: Interruption) -> None:
        self._clock = clock
        self._matches = matches
        self._interruption = interruption
        self._back_at = interruption.ended_at
        # The latest round that was open, or opened, before all could be back from an interruption.
        self._interrupted_round = 0
        # The end of a break that has passed with nobody there, after an interruption.
        self._unattended: int | None = None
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
        if state.waiting_since < self._all_back_by(state):
            self._interrupted_round = len(state.rounds)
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
                if commands := commands or [race_cmd.CloseHeat()] * self._is_deserted(state, race):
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

    def _is_deserted(self, state: Tournament, race: Race) -> bool:
        code, patience, now = race.info.match, heats.patience(race), self._clock()
        if patience is None:
            self._quiet.pop(code, None)
            return False
        signs = heats.signs_of_life(race)
        if self._quiet.get(code, (None, 0))[0] != signs:
            self._quiet[code] = signs, now
        return now >= max(self._quiet[code][1] + patience, self._all_back_by(state))

    def _all_back_by(self, state: Tournament) -> int:
        """Until then, a missing entrant may be on their way back. 0 if none was cut off."""
        was_cut_off = state.created.at < self._interruption.ended_at
        return self._interruption.all_back_by if was_cut_off else 0

    def _was_cut_short(self, state: Tournament, heat: Heat, race: Race) -> bool:
        """Whether people came to a heat, and an interruption kept them all from playing it out."""
        if not (heat.present and heat.starts_at and race.info.started):
            return False
        called_at = heat.starts_at - milliseconds(race.info.settings.countdown)
        back_at = self._interruption.ended_at
        return called_at < back_at and heats.was_left_undecided(state, race, back_at)

    async def _results(
        self, state: Tournament, races: Mapping[str, Race | None]
    ) -> list[cmd.Report]:
        results: list[cmd.Report] = []
        for heat in state.open_heats:
            if (code := heat.match) is None or code not in races:
                continue
            race = races[code]
            if race and race.info.finish:
                race = await self._matches.find_confirmed(code)
            if race and race.info.finish and self._was_cut_short(state, heat, race):
                results.append(cmd.RedoHeat(code))
            elif race is None or race.info.finish:
                results.append(heats.result(code, race))
        return results

    async def _start(self, state: Tournament) -> list[cmd.Report]:
        """The round starts once everyone is in, or with those who are when the break has ended."""
        if (starts_by := state.starts_by) is None:
            return []
        now, present = self._clock(), dict[str, int]()
        back_by = self._all_back_by(state)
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
            if not is_full and self._interruption.has_new_address and max(now, starts_by) < back_by:
                return [cmd.WaitAgain(starts_by, back_by)]
            if not is_full and now < starts_by:
                return []
        if not is_full and self._back_at > max(state.waiting_since, starts_by - RECONNECTING):
            return [cmd.WaitAgain(starts_by)]
        if not is_full and self._needs_somebody_back(state):
            # If nobody at all is back, they probably can't get here. The first to come restarts
            # the wait, so that they don't win just by being first.
            if not any(present.values()):
                self._unattended = starts_by
                return []
            if self._unattended == starts_by:
                return [cmd.WaitAgain(starts_by, now + self._interruption.time_to_return)]
        if not is_attended and now < state.waiting_since + LEAST_WAIT:
            return []
        return [cmd.StartHeats(starts_by, present)]

    def _needs_somebody_back(self, state: Tournament) -> bool:
        """At an address that everyone knows, bots race on without those who stay away."""
        has_bots = any(state.entrants[x].level for x in state.field)
        is_interrupted = self._interrupted_round == len(state.rounds)
        return is_interrupted and (self._interruption.has_new_address or not has_bots)

    def _held(self, heat: Heat) -> Race | None:
        match = self._matches.held(heat.match) if heat.match else None
        return match.state if match and not match.damage else None
