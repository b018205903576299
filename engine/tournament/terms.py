"""What a tournament's organiser chooses, and the checks on it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from engine.race import Settings
from engine.race.settings import DAY, milliseconds
from engine.refusal import Refusal

LARGEST_HEAT = 100
# In seconds. A round's heats all play one deal, so a live board would help the other heats.
DEFAULT_DELAY = 60
_FURTHEST_START = milliseconds(366 * DAY)
# A start time may have just passed, by a slow request or a client's clock.
_LATE = 60_000


class Terms(NamedTuple):
    """What a tournament's owner chooses.

    It is stored, so a new field goes last, and a default here never changes.
    """

    title: str
    heat_size: int
    advance: int
    # Seconds for which a round waits for its players.
    pause: float = 60
    starts_at: int | None = None
    settings: Settings = Settings()
    announce: bool = False

    def changed(self, changes: Mapping[str, Any]) -> "Terms":
        """These terms with `changes`, not yet checked. A race's settings go by their own names.

        Half of a heat goes through if `advance` is None, or is not given with a new heat size.
        """
        race = {name: x for name, x in changes.items() if name in Settings._fields}
        own = {name: x for name, x in changes.items() if name not in race}
        size = own.get("heat_size", self.heat_size)
        if own.get("advance", self.advance if size == self.heat_size else None) is None:
            own["advance"] = size // 2
        # `Settings.changed` would drop the delay of a tournament that stops being ranked.
        if delay := self.settings.spectator_delay:
            race.setdefault("spectator_delay", delay)
        return self._replace(**own, settings=self.settings.changed(race))

    def checked(self, now: int, most_players: int) -> "Terms":
        """These terms, or a `Refusal` that says which one is wrong."""
        if self.settings.checked().teams:
            raise Refusal(
                "bad_request",
                "no_tournament_teams",
                "a tournament has no teams: its heats are drawn by player",
            )
        if not self.title:
            raise Refusal("bad_request", "title_needed", "a tournament needs a title")
        self._check_heats(most_players)
        if not 0 <= self.pause <= DAY:
            raise Refusal(
                "bad_request", "bad_pause", "the break before a round lasts from 0 seconds to a day"
            )
        if self.starts_at is not None and self.starts_at < now - _LATE:
            raise Refusal(
                "bad_request", "start_in_past", "that start time is in the past: choose a later one"
            )
        if self.starts_at is not None and self.starts_at > now + _FURTHEST_START:
            raise Refusal(
                "bad_request", "start_too_far", "choose a start time within the next year"
            )
        return self

    def _check_heats(self, most_players: int) -> None:
        if not 2 <= self.heat_size <= LARGEST_HEAT:
            raise Refusal(
                "bad_request",
                "bad_heat_size",
                "a heat takes from 2 to {most} players",
                most=LARGEST_HEAT,
            )
        if not 1 <= self.advance < self.heat_size:
            raise Refusal(
                "bad_request",
                "bad_advance",
                "at least one player must advance from each heat, and at least one must go out",
            )
        if self.heat_size > most_players:
            raise Refusal(
                "limit",
                "too_many_players",
                "a race takes {most} players at most",
                most=most_players,
            )


DEFAULT_TERMS = Terms("", 4, 2, settings=Settings(spectator_delay=DEFAULT_DELAY))
