"""A tournament's page: its sign-up, then its bracket, then its final places."""

from collections.abc import Iterator
from datetime import datetime
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.binding import BindingType
from textual.worker import Worker

from clients.cli.names import distinct_names
from clients.cli.screens.party.recognition import PLAYED_BEFORE, RECOGNISE_KEY
from clients.cli.screens.ui import outcomes
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.dialogs import Confirm
from clients.cli.screens.ui.listing import Listing, Rows
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.theme import GOOD, QUIET, TITLE
from clients.cli.screens.ui.words import clock, column, count, fact, ordinal, shown
from clients.sdk import Client
from clients.sdk.tournament import Tournament
from race_server.protocol.tournament import Heat, TournamentState

_STATUS_WORDS = {
    "raced": "over",
    "empty": "not raced",
    "called_off": "called off",
    "racing": "live",
}
# The request that each key sends.
_REQUESTS = {
    "enter": "enter",
    "start": "start_tournament",
    "withdraw": "withdraw",
    "recognise": "ask_recognition",
}


class Line(NamedTuple):
    """A line of the page's list, and the heat that it opens."""

    text: str
    heat: Heat | None = None


def bracket_lines(state: TournamentState, own: str) -> Iterator[Line]:
    """The latest round first, and in each the player's own heat."""
    names = distinct_names(state.entrants)

    def name(player: str) -> str:
        return column(names[player], 32, " (you)" * (player == own))

    if not state.rounds:
        yield from (Line(name(each.player)) for each in state.entrants)
    for title, heats in reversed(list(zip(state.round_names, state.rounds, strict=False))):
        raced = (heat for heat in heats if not heat.bye)
        for heat in sorted(raced, key=lambda heat: own not in heat.players):
            yield Line(f"{heat.name.text}: {_STATUS_WORDS.get(heat.status, heat.status)}", heat)
            for player in dict.fromkeys([*heat.order, *heat.players]):
                place = heat.order.index(player) + 1 if player in heat.order else ""
                yield Line(f"{place:>5} {name(player)} {_result(heat, player)}", heat)
        if byes := [heat for heat in heats if heat.bye]:
            yield Line(f"{title.text}: byes")
            yield from (
                Line(f"      {name(x.players[0])} {_result(x, x.players[0])}") for x in byes
            )
    if state.standings:
        yield Line("Final places")
        yield from (Line(f"{x.place:>5} {name(x.player)} {x.result.text}") for x in state.standings)


def _result(heat: Heat, player: str) -> str:
    result, mark = heat.results[player], "★ " if heat.final else "✓ "
    return "" if result.key == "entrant_in" else mark * (player in heat.advanced) + result.text


class Bracket(Listing[Line]):
    """Its outcome is `open` for the chosen heat, `now` for the one that is on, or `recognise`."""

    WHEN_EMPTY = "Nobody has entered."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("e", "enter", "enter"),
        key("s", "start", "start now"),
        key("r", "choose('now')", "to the race"),
        key("enter", "open", "open the heat"),
        key("x", "withdraw", "withdraw"),
        key("i", "copy", "copy"),
        RECOGNISE_KEY,
    ]

    def __init__(self, client: Client, tournament: Tournament) -> None:
        super().__init__(Rows([]))
        self._client, self._tournament = client, tournament
        self._link = client.link(tournament.code, "tournament")
        self._reading: Worker[None] | None = None
        self._list()

    def _list(self) -> None:
        state, rows = self._tournament.state, self.rows
        self._state, own = state, self._client.player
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
        limit = clock(state.settings.time_limit * 1000)
        winner = "fewest moves" if state.settings.rank_by == "moves" else "first"
        return [
            fact("Link", str(self._link)),
            fact("Format", f"{count(len(state.entrants), 'entrant')}. {state.format.text}"),
            fact("Goal", f"the {winner} to {state.settings.goal} cards home, within {limit}"),
            fact("Now", self._stage()),
            Text(self._own_news(), GOOD),
        ]

    def _stage(self) -> str:
        state = self._state
        if outcome := state.outcome:
            headline = outcomes.headline(outcome, state.entrants)
            return f"★ {headline}" if outcome.winners else f"{headline} {outcome.reasons[0].text}"
        if state.phase == "signup" and state.starts_at is not None:
            start = datetime.fromtimestamp(state.starts_at / 1000).astimezone()
            return f"The sign-up is open until {start:%a %d %b at %H:%M %Z}."
        return state.stage.text

    def _own_news(self) -> str:
        state, own = self._state, self._client.player
        played_before = PLAYED_BEFORE * self.offers("recognise")
        if self.offers("enter"):
            return f"Press e to enter. {played_before}"
        came = [f"You came {ordinal(x.place)}." for x in state.standings if x.player == own]
        return " ".join([state.standing.text, *came]) if state.standing else played_before

    def lines(self) -> list[str]:
        return [line.text for line in self.rows.loaded]

    def offers(self, action: str) -> bool:
        now = self._tournament.latest
        if action in _REQUESTS:
            return _REQUESTS[action] in now.may
        if action == "open":
            heat = self.rows.chosen.heat if self.rows.loaded else None
            return heat is not None and not {"join", "watch"}.isdisjoint(heat.may)
        return bool(now.match or now.watch) if action == "choose" else super().offers(action)

    def action_enter(self) -> None:
        self.request(self._client.tournaments.enter(self._tournament.code))

    async def action_start(self) -> None:
        question = Confirm("Close the sign-up and start?")
        await self.ask(question, lambda _: self.request(self._tournament.start()))

    async def action_withdraw(self) -> None:
        question = Confirm("Withdraw from the tournament?")
        await self.ask(question, lambda _: self.request(self._tournament.withdraw()))

    def action_recognise(self) -> None:
        self.leave("recognise")

    def action_copy(self) -> None:
        self.copy(str(self._link))
