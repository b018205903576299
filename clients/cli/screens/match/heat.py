"""The lobby and the results of a tournament's heat, which has no invite, host or rematch."""

from typing import ClassVar

from msgspec.structs import replace
from rich.text import Text
from textual.binding import BindingType

from clients.cli.screens.match.lobby import Lobby
from clients.cli.screens.match.results import Results
from clients.cli.screens.session import Session
from clients.cli.screens.ui import outcomes
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.theme import GOOD
from clients.cli.screens.ui.words import clock, fact, shown
from clients.sdk import Player, Seat, Spectator
from clients.sdk.tournament import Tournament
from race_server.protocol.tournament import Heat

# Milliseconds to read the results, before someone with no heat to race is taken to watch one.
READING_TIME = 12_000

_NOT_IN_A_HEAT = {"ready", "watch", "join", "copy_invite", "qr_code", "copy"}
_NEXT_RACES = {"present", "next_round", "rematch", "race"}


def _heat_of(tournament: Tournament, code: str) -> Heat | None:
    """Returns None for a heat that was cancelled and will be raced again."""
    return next((x for heats in tournament.state.rounds for x in heats if x.match == code), None)


def _names(tournament: Tournament, players: list[str]) -> str:
    return ", ".join(x.name for x in tournament.state.entrants if x.player in players)


class HeatLobby(Lobby):
    BINDINGS: ClassVar[list[BindingType]] = [key("q", "back", "bracket")]

    def __init__(self, match: Seat | Spectator, session: Session, tournament: Tournament) -> None:
        super().__init__(match, session, None)
        self._tournament = tournament

    def _invite(self, width: int) -> list[Text]:
        heat = _heat_of(self._tournament, self.match.code)
        title = f"{heat.name.text} of " if heat else ""
        stake = heat.stake.text if heat else ""
        return [fact("Heat", title + self._tournament.state.title), fact("Stake", stake)]

    def _player(self, row: Player) -> Text:
        """Nobody says `ready` in a heat: being connected is enough."""
        return super()._player(replace(row, ready=True))

    def _wait(self, starts_at: int, width: int) -> str:
        match = self.match
        here = {row.player for row in match.players}
        awaited = _names(self._tournament, [x for x in match.waiting_for if x not in here])
        left = starts_at - match.client.now()
        starts = f"Starts within {clock(left + 999)}. " if left > 0 else ""
        return shown(f"{starts}Waiting for {awaited or 'the other heats'}.", width)

    def offers(self, action: str) -> bool:
        return action not in _NOT_IN_A_HEAT and super().offers(action)


class HeatResults(Results):
    """Its outcome is `next round` when the player is to go on to the heat to race or watch."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("r", "go_on", "go on"),
        key("q", "back", "bracket"),
    ]

    def __init__(self, match: Seat | Spectator, tournament: Tournament, *, live: bool) -> None:
        super().__init__(match, follow_rematch=False)
        self._tournament, self._live = tournament, live
        self._read_by = match.client.now() + READING_TIME
        self._version_asked = tournament.state.version

    async def _fetch_consequences(self) -> None:
        """The splits are closed while other heats race this deal."""
        if self.match.seed:
            await super()._fetch_consequences()

    def tick(self) -> None:
        tournament, now = self._tournament, self.match.client.now()
        if tournament.latest.version != self._version_asked:
            self._version_asked = tournament.latest.version
            self.request(tournament.refresh())
        if not (self._live and self._other(tournament.latest.watch)) or self.membership.typing:
            self._read_by = now + READING_TIME
        elif now >= self._read_by:
            self.action_go_on()
        super().tick()

    def _other(self, code: str | None) -> bool:
        return code not in (None, self.match.code)

    def _verdict(self) -> str:
        heat = _heat_of(self._tournament, self.match.code)
        if heat is None:
            return "This heat was set aside."
        if heat.outcome is None:
            return "The heat is over."
        if heat.verdict is None or heat.status == "called_off":
            return outcomes.headline(heat.outcome, self.match.players)
        return "★  " * (self.match.client.player in heat.advanced) + heat.verdict.text

    def _reason(self) -> str:
        heat = _heat_of(self._tournament, self.match.code)
        if heat is None:
            return "The organiser had a heat raced again."
        return outcomes.reasons(heat.outcome) if heat.outcome else ""

    def _facts(self) -> list[Text]:
        heat = _heat_of(self._tournament, self.match.code)
        if heat and heat.outcome and heat.verdict and heat.over:
            return [fact("Result", outcomes.headline(heat.outcome, self.match.players))]
        return []

    def news(self, width: int) -> Text:
        where, now = self._tournament.latest, self.match.client.now()
        advice = ""
        if self._other(where.match):
            left = (where.starts_by or now) - now
            when = f"starts within {clock(left + 999)}" if left > 0 else "is open"
            advice = f"Your next heat {when}. r goes there."
        elif self._live and self._other(where.watch):
            advice = f"On to a live heat in {clock(self._read_by - now + 999)}."
        elif self._tournament.state.on_hold:
            advice = self._tournament.state.stage.text
        return super().news(width) or Text(advice, GOOD)

    def offers(self, action: str) -> bool:
        if action == "go_on":
            return self._other(self._tournament.latest.match or self._tournament.latest.watch)
        # A heat's replay opens when the round's last heat ends, which the bracket hears of.
        heat = _heat_of(self._tournament, self.match.code)
        if action == "choose" and heat and "record" in heat.may:
            return True
        return action not in _NOT_IN_A_HEAT | _NEXT_RACES and super().offers(action)

    def action_go_on(self) -> None:
        self.leave("next round")
