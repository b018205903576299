"""The spectators of one match on this node, in groups that follow the same boards."""

from collections.abc import Iterator
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from engine.race import Race, Seat, view
from race_server.broadcast.subscriber import Subscriber
from race_server.matches import views
from race_server.protocol import pushes
from race_server.protocol.base import Push
from race_server.protocol.state import Board, Player

BOARDS_FOLLOWED = 32


class Choice(NamedTuple):
    """Whose boards to send: those of `follow`, or else a page that starts at `offset`."""

    follow: tuple[str, ...] | None
    offset: int

    def seats(self, race: Race) -> list[Seat]:
        if self.follow is None:
            return list(islice(race.seats.values(), self.offset, self.offset + BOARDS_FOLLOWED))
        return [seat for player in self.follow if (seat := race.seat_of(player))]


class FirstSight(NamedTuple):
    """What a spectator gets on arriving, and what the `moved` pushes follow on from."""

    opening: Board | None
    boards: dict[str, Board]
    followed: list[Player]
    history: dict[str, list[tuple[int, int]]]


class Spectators:
    """Tracks who follows which boards, and how much of each they have been sent.

    All are equally far behind, so one count for each seat is enough. `withholding` says that the
    spectator delay is keeping some actions back.
    """

    def __init__(self) -> None:
        self.groups: dict[Choice, set[Subscriber]] = {}
        self.withholding = False
        self._choices: dict[Subscriber, Choice] = {}
        self._sent: dict[int, int] = {}

    def __contains__(self, subscriber: Subscriber) -> bool:
        return subscriber in self._choices

    def __iter__(self) -> Iterator[Subscriber]:
        return iter(self._choices)

    def __len__(self) -> int:
        return len(self._choices)

    def add(self, subscriber: Subscriber, choice: Choice, race: Race, now: int) -> FirstSight:
        self.discard(subscriber)
        seats, seen = choice.seats(race), view.sight(race, None, now)
        followed = {seat.number for each in self.groups for seat in each.seats(race)}
        self.groups.setdefault(choice, set()).add(subscriber)
        self._choices[subscriber] = choice
        boards, history = {}, {}
        for seat in seats if race.table.started else ():
            if seat.number not in followed:
                self._sent[seat.number] = view.actions_in_sight(race, seat, seen, now)
            n = self._sent.get(seat.number, 0)
            boards[seat.who.player] = Board.of(view.board_after(seat.run, n))
            history[seat.who.player] = seat.run.pace(n)
            self.withholding |= n < seat.run.n
        return FirstSight(views.opening(race), boards, views.rows_of(race, seats), history)

    def discard(self, subscriber: Subscriber) -> None:
        if (choice := self._choices.pop(subscriber, None)) is not None:
            self.groups[choice].discard(subscriber)
            if not self.groups[choice]:
                del self.groups[choice]

    def take_moves(self, race: Race, now: int) -> dict[Choice, list[Push]]:
        """For each group, the push of the actions that have come into sight. It must be sent."""
        seen, sent = view.sight(race, None, now), self._sent
        self._sent, self.withholding = {}, False
        news: dict[int, list[pushes.Action]] = {}
        moved: dict[Choice, list[Push]] = {}
        for choice in self.groups:
            actions = []
            for seat in choice.seats(race):
                if seat.number not in news:
                    first = sent.get(seat.number, 0)
                    last = max(first, view.actions_in_sight(race, seat, seen, now))
                    news[seat.number] = [
                        views.action(race, seat, n + 1) for n in range(first, last)
                    ]
                    self._sent[seat.number] = last
                    self.withholding |= last < seat.run.n
                actions += news[seat.number]
            if actions:
                actions.sort(key=attrgetter("at"))
                moved[choice] = [pushes.Moved(race.table.match, actions)]
        return moved
