"""A tournament's page: its sign-up, then its bracket, then its final places."""

from collections.abc import Iterator
from datetime import datetime
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.binding import BindingType
from textual.worker import Worker

from clients.cli.names import distinct_names
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.dialogs import Confirm
from clients.cli.screens.ui.listing import Listing, Rows
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.theme import GOOD, QUIET, TITLE
from clients.cli.screens.ui.words import clock, column, count, fact, ordinal, shown
from clients.sdk import Client
from clients.sdk.tournament import Tournament
from race_server.protocol.tournament import Heat, TournamentState

_OWN_NEWS = {
    "in": "You are in. Stay here, and you are taken to your heat.",
    "out": "You are out.",
    "withdrawn": "You have withdrawn.",
    "removed": "The organiser removed you.",
}


class Line(NamedTuple):
    """A line of the page's list, and the heat that it opens."""

    text: str
    heat: Heat | None = None


def round_name(state: TournamentState, number: int) -> str:
    return "Final" if number == state.rounds_planned and not state.cancelled else f"Round {number}"


def _progress(state: TournamentState, heat: Heat) -> str:
    if heat.over:
        return "over" if heat.order else "not raced"
    return "called off" if state.cancelled else "live"


def bracket_lines(state: TournamentState, own: str) -> Iterator[Line]:
    """The latest round first, and in each the player's own heat."""
    names = distinct_names(state.entrants)
    gone = {x.player: x.status for x in state.entrants if x.status in ("withdrawn", "removed")}

    def name(player: str) -> str:
        return column(names[player], 32, " (you)" * (player == own))

    if not state.rounds:
        yield from (Line(name(each.player)) for each in state.entrants)
    for number, heats in reversed(list(enumerate(state.rounds, 1))):
        title = round_name(state, number)
        raced = list(enumerate((heat for heat in heats if not heat.bye), 1))
        for nth, heat in sorted(raced, key=lambda each: own not in each[1].players):
            label = f"{title}, heat {nth}" if len(raced) > 1 else title
            yield Line(f"{label}: {_progress(state, heat)}", heat)
            for player in dict.fromkeys([*heat.order, *heat.players]):
                place = heat.order.index(player) + 1 if player in heat.order else ""
                fate = "" if place else gone.get(player, "forfeit" * heat.over)
                if player in heat.advanced:
                    fate = "★ winner" if title == "Final" else "✓ through"
                yield Line(f"{place:>5} {name(player)} {fate}", heat)
        if byes := [heat.players[0] for heat in heats if heat.bye]:
            yield Line(f"{title}: byes")
            yield from (Line(f"      {name(player)} ✓ through") for player in byes)
    if state.standings:
        yield Line("Final places")
        yield from (Line(f"{row.place:>5} {name(row.player)}") for row in state.standings)


class Bracket(Listing[Line]):
    """Its outcome is `open` for the chosen heat, or `now` for the one to race or watch.

    `raced` is the player's heat in hand, if they are done in it while others race on.
    """

    WHEN_EMPTY = "Nobody has entered."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("e", "enter", "enter"),
        key("s", "start", "start now"),
        key("r", "choose('now')", "to the race"),
        key("enter", "open", "open the heat"),
        key("x", "withdraw", "withdraw"),
        key("i", "copy", "copy"),
    ]

    def __init__(self, client: Client, tournament: Tournament, raced: str | None) -> None:
        super().__init__(Rows([]))
        self._client, self._tournament, self._raced = client, tournament, raced
        self._link = client.link(tournament.code, "tournament")
        self._reading: Worker[None] | None = None
        self._list()

    def _list(self) -> None:
        state, rows = self._tournament.state, self.rows
        self._state, own = state, self._client.player
        self._status = next((x.status for x in state.entrants if x.player == own), None)
        rows.loaded = list(bracket_lines(state, own))
        rows.total = len(rows.loaded)
        rows.cursor = max(0, min(rows.cursor, rows.total - 1))

    def tick(self) -> None:
        tournament = self._tournament
        if tournament.state is not self._state:
            self._list()
        idle = self._reading is None or self._reading.is_finished
        if idle and tournament.latest.version != self._state.version:
            self._reading = self.request(tournament.refresh())
        super().tick()

    def heading(self, width: int) -> Text:
        state = self._state
        organiser = Text(f"a tournament by {shown(state.owner_name, 24)}", QUIET)
        return spread(Text(shown(state.title), TITLE), organiser, width)

    def above(self, width: int) -> list[Text]:
        state = self._state
        heats = f"heats of {state.heat_size}, with {state.advance} going through"
        limit = clock(state.settings.time_limit * 1000)
        return [
            fact("Link", str(self._link)),
            fact("Format", f"{count(len(state.entrants), 'entrant')}, {heats}"),
            fact("Goal", f"the first to {state.settings.goal} cards home, within {limit}"),
            fact("Now", self._stage()),
            Text(self._own_news(), GOOD),
        ]

    def _stage(self) -> str:
        state = self._state
        if state.cancelled:
            return "called off"
        if state.phase == "finished":
            first = [row.name for row in state.standings if row.place == 1]
            return f"★ {first[0]} is the champion" if len(first) == 1 else "over, with no winner"
        if state.phase == "running":
            paused = "; the next round waits for the organiser" * state.paused
            return round_name(state, max(1, len(state.rounds))) + paused
        if state.starts_at is None:
            return "sign-up, until the organiser starts it"
        start = datetime.fromtimestamp(state.starts_at / 1000).astimezone()
        return f"sign-up, until the start on {start:%a %d %b at %H:%M %Z}"

    def _own_news(self) -> str:
        state = self._state
        if state.phase == "finished":
            own = [row.place for row in state.standings if row.player == self._client.player]
            return f"You came {ordinal(own[0])}." if own else ""
        return (
            "Press e to enter." if self.offers("enter") else _OWN_NEWS.get(self._status or "", "")
        )

    def lines(self) -> list[str]:
        return [line.text for line in self.rows.loaded]

    def offers(self, action: str) -> bool:
        state, now = self._state, self._tournament.latest
        return {
            "enter": state.phase == "signup" and not self._status,
            "start": state.phase == "signup" and state.owner == self._client.player,
            "choose": bool(now.match or now.watch),
            "open": bool(self.rows.loaded and state.rounds) and not self._is_closed(),
            "withdraw": state.phase != "finished" and self._status == "in",
        }.get(action, super().offers(action))

    def _is_closed(self) -> bool:
        """A player who has yet to race can't open the other heats of their round."""
        own, heat = self._tournament.latest.match, self.rows.chosen.heat
        must_race = own not in (None, self._raced)
        return (
            must_race and heat is not None and heat.match != own and heat in self._state.rounds[-1]
        )

    def action_enter(self) -> None:
        self.request(self._client.tournaments.enter(self._tournament.code))

    async def action_start(self) -> None:
        question = Confirm("Close the sign-up and start?")
        await self.ask(question, lambda _: self.request(self._tournament.start()))

    async def action_withdraw(self) -> None:
        question = Confirm("Withdraw from the tournament?")
        await self.ask(question, lambda _: self.request(self._tournament.withdraw()))

    def action_copy(self) -> None:
        self.copy(str(self._link))
