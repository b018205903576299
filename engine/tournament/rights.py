"""What a viewer may ask of a tournament now. The rules that decide each request answer this too."""

from collections.abc import Iterator

from engine.race import RaceLimits
from engine.refusal import Refusal
from engine.tournament import commands as cmd
from engine.tournament.decide import decide
from engine.tournament.state import Heat, Tournament


class Rights:
    """Each method gives the types of the requests that would be granted, and would have effect."""

    def __init__(self, state: Tournament, viewer: str, now: int, limits: RaceLimits) -> None:
        self._state, self._viewer, self._now, self._limits = state, viewer, now, limits

    def may(self) -> list[str]:
        state, viewer = self._state, self._viewer
        entry = state.entrants.get(viewer)
        probes: dict[str, cmd.Command] = {
            "enter": cmd.Enter(viewer, entry.name if entry else ""),
            "withdraw": cmd.Withdraw(viewer),
            "edit_tournament": cmd.Edit(viewer, {"announce": not state.terms.announce}),
            "enter_bot": cmd.EnterBot(viewer, "", "", 1),
            "start_tournament": cmd.Start(viewer),
            "pause_tournament": cmd.Pause(viewer, not state.paused),
            "cancel_tournament": cmd.Cancel(viewer),
        }
        return [request for request, command in probes.items() if self._has_effect(command)]

    def may_for(self, player: str) -> list[str]:
        return ["remove_entrant"] if self._has_effect(cmd.Remove(self._viewer, player)) else []

    def may_in(self, heat: Heat, *, must_race: bool) -> Iterator[str]:
        """One who `must_race` has a current heat, and is not done in it."""
        state, viewer = self._state, self._viewer
        if heat.match is None:
            return
        if not (heat.is_over or state.finish) and viewer in state.remaining(heat):
            yield "join"
        is_open = heat.match not in state.sealed
        if is_open or not must_race:
            yield "watch"
        if is_open and heat.order and not heat.is_unraced:
            yield "record"
        if viewer == state.owner and self._has_effect(cmd.Rerace(viewer, heat.match)):
            yield "rerace"

    def _has_effect(self, command: cmd.Command) -> bool:
        try:
            return bool(decide(self._state, command, self._now, self._limits))
        except Refusal:
            return False
