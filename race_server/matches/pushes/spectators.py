"""The spectators of one match on this node, who all see it on one clock."""

from collections.abc import Callable, Iterator
from operator import is_

from msgspec.structs import replace

from engine.race import Race
from engine.race.delay import as_of, moment_shown
from race_server.matches import views
from race_server.matches.pushes.scene import Choice, NewActions, Scene
from race_server.protocol import pushes
from race_server.protocol.base import Push
from race_server.protocol.state import ChatLine
from race_server.transport.push_queue import Parcel, PushQueue
from race_server.transport.subscriber import Subscriber
from race_server.transport.writer import Writer

_ASKED_AT_A_TIME = 64
# The largest field whose every row is in a spectator's progress.
_WHOLE_FIELD = 48


class Viewer:
    """One `watch`. Once it is over, what is still queued for it is dropped."""

    def __init__(self, subscriber: Subscriber, player: str, choice: Choice) -> None:
        self.subscriber, self.player, self.choice = subscriber, player, choice
        self.codec = subscriber.codec
        self.over = False

    def send(self, frame: bytes, urgent: bool = False) -> None:
        if not self.over:
            self.subscriber.send(frame, urgent)


# Whether a push is for this viewer. It is asked when the viewer's turn comes.
Addressed = Callable[[Viewer], bool]


class Spectators:
    """All have been sent, or have queued for them, everything up to `scene`.

    A newcomer starts from that scene, and pushes are made a few at a time from states that never
    change. So nobody's coming or going has to wait for the others' pushes.

    `racers` are players who are done. They get their own result, and the finish, without delay.
    Those who ask to skip the delay of a finished race are put with them.
    """

    def __init__(self, race: Race, now: int, writer: Writer, *, racers: bool) -> None:
        self.viewers: dict[Subscriber, Viewer] = {}
        self.pushes = PushQueue(writer)
        self.lobby_changed = False
        self._racers = racers
        self._live = race
        self._moment = self._moment_shown(race, now)
        self.scene = Scene(race if self._moment is None else as_of(race, self._moment))
        self._held_chat: dict[pushes.Chat, Addressed] = {}
        self._everyone: list[Viewer] | None = None

    def add(self, viewer: Viewer) -> None:
        self.viewers[viewer.subscriber], self._everyone = viewer, None

    def discard(self, subscriber: Subscriber) -> None:
        if viewer := self.viewers.pop(subscriber, None):
            viewer.over, self._everyone = True, None

    def tell(self, push: Push, addressed: Addressed) -> None:
        """Queue a push, or hold it until the scene has reached it."""
        if isinstance(push, pushes.Chat) and self.withholds(push):
            self._held_chat[push] = addressed
        # The finish brings the par along.
        elif self.scene.race.table.finish or not isinstance(push, pushes.Par):
            self.pushes.queue(_parcels_for(self._snapshot(), push, addressed))

    def withholds(self, line: pushes.Chat | ChatLine) -> bool:
        """Whether a chat line must wait: what racers say could tell how the race stands."""
        if self._moment is None or self._racers or self._live.seat_of(line.player) is None:
            return False
        return line.at > max(self._moment, self._live.table.starts_at or 0)

    def advance(self, race: Race, now: int) -> None:
        """Queue all that has come into sight, the finish too."""
        before, was_live = self.scene.race, self._live
        moment = self._moment_shown(race, now)
        if moment is not None and not before.table.finish:
            self._moment = max(moment, self._moment or moment)
            after = as_of(race, self._moment, before)
        else:
            self._moment, after = None, race
        self._live = race
        lobby_changed, self.lobby_changed = self.lobby_changed, False
        finishing = bool(after.table.finish and not before.table.finish)
        own_results = self._racers and self._moment is not None
        progressed = after.table.started and (
            finishing or _differ(before, after) or (own_results and _differ(was_live, race))
        )
        if progressed or lobby_changed or after.table != before.table or _differ(before, after):
            self.scene = Scene(after)
        # A racer needs the true `idle_at`, and knows already whether somebody has finished.
        told, live = (race, Scene(race)) if own_results else (after, None)
        if lobby_changed:
            lobby = views.lobby(told, [])
            self.pushes.queue(_round(self._snapshot(), self.scene, lobby, None, live))
        if progressed:
            progress, actions = views.progress(told, []), NewActions(before, after)
            self.pushes.queue(_round(self._snapshot(), self.scene, progress, actions, live))
        for line in sorted(self._held_chat, key=lambda line: line.at):
            if self.withholds(line):
                break
            self.tell(line, self._held_chat.pop(line))
        if finishing:
            self.pushes.queue([(self._snapshot(), [views.finished(after, now)])])

    def _moment_shown(self, race: Race, now: int) -> int | None:
        return None if self._racers and race.table.finish else moment_shown(race, now)

    def _snapshot(self) -> list[Viewer]:
        if self._everyone is None:
            self._everyone = list(self.viewers.values())
        return self._everyone


def _differ(one: Race, other: Race) -> bool:
    same = len(one.seats) == len(other.seats)
    return not (same and all(map(is_, one.seats.values(), other.seats.values())))


def _parcels_for(viewers: list[Viewer], push: Push, addressed: Addressed) -> Iterator[Parcel]:
    for start in range(0, len(viewers), _ASKED_AT_A_TIME):
        some = viewers[start : start + _ASKED_AT_A_TIME]
        yield [each for each in some if not each.over and addressed(each)], [push]


def _round(
    viewers: list[Viewer],
    scene: Scene,
    push: pushes.Lobby | pushes.Progress,
    actions: NewActions | None,
    live: Scene | None,
) -> Iterator[Parcel]:
    """Each viewer's `actions`, then `push` with their rows. With `live`, their own is true."""
    whole_up_to = views.ROWS_SHOWN if isinstance(push, pushes.Lobby) else _WHOLE_FIELD
    if live:
        # The teams' true scores would tell how the others stand.
        push = replace(push, teams=views.teams(scene.race))
    groups: dict[Choice, list[Viewer]] = {}
    for viewer in viewers:
        groups.setdefault(viewer.choice, []).append(viewer)
    for choice, group in groups.items():
        followed = scene.seats(choice)
        last: list[Push] = []
        for moved in actions.pushes(followed) if actions else ():
            if last:
                yield group, last
            last = [moved]
        rows = scene.rows(followed, whole_up_to)
        if live is None:
            yield group, [*last, replace(push, players=rows)]
            continue
        for viewer in group:
            players = scene.with_own_result(rows, live.row_of(viewer.player))
            yield [viewer], [*last, replace(push, players=players)]
