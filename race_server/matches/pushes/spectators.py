"""The spectators of one match on this node, who all see it as of the same moment."""

from collections.abc import Callable, Iterator
from operator import is_

from msgspec.structs import replace

from engine.race import Race
from engine.race.delay import as_of, moment_shown
from engine.race.settings import milliseconds
from race_server.matches import views
from race_server.matches.match_type import MatchAggregate
from race_server.matches.pushes.progress import Receiver, show_progress
from race_server.matches.pushes.scene import Choice, NewActions, Scene
from race_server.protocol import Push, pushes
from race_server.protocol.reactions import Reaction
from race_server.protocol.state import ChatLine, Player
from race_server.runtime.topics import Subscriber, TopicServices
from race_server.support.pacing import Backlog
from race_server.transport.writer import broadcast

# Viewers in one step of long work: fewer for a push that has to be checked for each of them.
_UPDATED_A_STEP, _TOLD_A_STEP = 256, 64
# The largest field whose every row is shown to a spectator.
_WHOLE_FIELD = 48
# Milliseconds between looks at what a delay still holds back, and at a backlog that is not done.
_DELAY_STEP, _BACKLOG_WAIT = 80, 5

# Whether a push is for this spectator. It is asked when that spectator's turn comes.
Addressed = Callable[[Subscriber], bool]


class Viewer(Receiver):
    """One `watch`. Once the spectator has `left`, what is still queued for them is dropped."""

    def __init__(self, subscriber: Subscriber, choice: Choice) -> None:
        super().__init__(subscriber)
        self.choice = choice
        self.left = False


class Spectators:
    """All have been sent, or have queued for them, everything up to `scene`.

    There can be thousands, so their pushes are made as long work, from states that never change.
    A newcomer starts from `scene`, and so does not have to wait for the others' pushes.

    `racers` are players who are done. They get their own result, and the finish, without delay.
    Those who ask to skip the delay of a finished race are put with them.
    """

    def __init__(self, match: MatchAggregate, services: TopicServices, *, racers: bool) -> None:
        assert match.state is not None
        self.viewers: dict[Subscriber, Viewer] = {}
        self._by_choice: dict[Choice, dict[Viewer, None]] = {}
        self._match = match
        self._services = services
        self._are_racers = racers
        self._backlog = Backlog(services.tasks)
        # The match's true state when the scene was last advanced.
        self._live = race = match.state
        # The time that the scene shows, or None if it is not behind.
        self._moment = self._moment_shown(race)
        self.scene = Scene(race if self._moment is None else as_of(race, self._moment))
        self._held_chat: dict[pushes.Chat | Reaction, Addressed] = {}
        self._lobby_changed = False
        self._next_advance_at = 0
        self.advance_soon()

    @property
    def busy(self) -> bool:
        """Whether some pushes are still queued."""
        return self._backlog.busy

    def add(self, viewer: Viewer) -> None:
        self.viewers[viewer.subscriber] = viewer
        self._by_choice.setdefault(viewer.choice, {})[viewer] = None

    def discard(self, subscriber: Subscriber) -> None:
        viewer = self.viewers.pop(subscriber)
        viewer.left = True
        del self._by_choice[viewer.choice][viewer]
        if not self._by_choice[viewer.choice]:
            del self._by_choice[viewer.choice]

    def tell(self, push: Push, is_addressed: Addressed) -> None:
        """Queue a push, or hold it until the scene has reached it."""
        if isinstance(push, pushes.Chat | Reaction) and self.withholds(push):
            self._held_chat[push] = is_addressed
            self.advance_soon()
        # The finish brings the par along.
        elif self.scene.race.info.finish or not isinstance(push, pushes.Par):
            self._backlog.add(_tell(list(self.viewers.values()), push, is_addressed))

    def withholds(self, line: pushes.Chat | ChatLine | Reaction) -> bool:
        """Whether it must wait: how racers talk and react could tell how the race stands."""
        if self._moment is None or self._are_racers or self._live.seat_of(line.player) is None:
            return False
        return line.at > max(self._moment, self._live.info.starts_at or 0)

    def push_lobby_soon(self) -> None:
        self._lobby_changed = True
        self.advance_soon()

    def advance_soon(self) -> None:
        self._services.push_soon(self._advance_when_free, self._next_advance_at)

    def advance(self) -> None:
        """Move the scene on, and queue all that has come into sight, the finish too."""
        assert self._match.state is not None
        race, before, was_live = self._match.state, self.scene.race, self._live
        moment = self._moment_shown(race)
        if moment is not None and not before.info.finish:
            self._moment = max(moment, self._moment or moment)
            after = as_of(race, self._moment, before)
        else:
            self._moment, after = None, race
        self._live = race
        lobby_changed, self._lobby_changed = self._lobby_changed, False
        finishing = bool(after.info.finish and not before.info.finish)
        own_results = self._are_racers and self._moment is not None
        progressed = after.info.started and (
            finishing or _differ(before, after) or (own_results and _differ(was_live, race))
        )
        if progressed or lobby_changed or after.info != before.info or _differ(before, after):
            self.scene = Scene(after)
        if lobby_changed or progressed:
            groups = [(choice, list(viewers)) for choice, viewers in self._by_choice.items()]
            update = _Update(groups, self.scene, race if own_results else None)
            if lobby_changed:
                self._backlog.add(update.push_lobby())
            if progressed:
                self._backlog.add(update.push_moves(NewActions(before, self._in_sight(after))))
            self._next_advance_at = self._services.after_pause(len(self.viewers))
        for line in sorted(self._held_chat, key=lambda line: line.at):
            if self.withholds(line):
                break
            self.tell(line, self._held_chat.pop(line))
        if finishing:
            self.tell(views.finished(after, self._services.clock()), lambda _: True)
        if self._moment is not None and (
            self._moment < race.at or race.info.finish or self._held_chat
        ):
            self._advance_in(_DELAY_STEP)

    def _in_sight(self, race: Race) -> Race:
        """The moves to show. While other heats race this deal, its finish shows none early.

        Otherwise a racer who resigns at once would get a bot's whole game, or a rival's last moves.
        """
        info = race.info
        if not (info.finish and info.policy.is_sealed_for_round and info.started):
            return race
        return as_of(race, self._services.clock() - milliseconds(info.settings.spectator_delay))

    def _advance_when_free(self) -> None:
        """While the last pushes are still being made, more changes gather for the next ones."""
        if self.busy:
            self._advance_in(_BACKLOG_WAIT)
        elif self.viewers:
            self.advance()

    def _advance_in(self, milliseconds: int) -> None:
        at = max(self._services.clock() + milliseconds, self._next_advance_at)
        self._services.tick.pushes.set(at, self._advance_when_free)

    def _moment_shown(self, race: Race) -> int | None:
        if self._are_racers and race.info.finish:
            return None
        return moment_shown(race, self._services.clock())


class _Update:
    """The jobs that bring some viewers up to a scene.

    With `live`, the match's true state, each viewer's own row is the true one.
    """

    def __init__(
        self, groups: list[tuple[Choice, list[Viewer]]], scene: Scene, live: Race | None
    ) -> None:
        self._groups = groups
        self._scene = scene
        self._live = Scene(live) if live else None
        # A racer needs the true `idle_at`, and knows already whether somebody has finished. But
        # the teams' true scores would tell how the others stand.
        self._race, self._teams = live or scene.race, views.teams(scene.race)

    def push_lobby(self) -> Iterator[None]:
        lobby = replace(views.lobby(self._race), teams=self._teams)
        for choice, viewers in self._by_choice():
            for group, rows in self._rows(choice, viewers, views.ROWS_SHOWN):
                broadcast((viewer.outbox for viewer in group), replace(lobby, players=rows))
                for viewer in group:
                    viewer.shown = None
                yield

    def push_moves(self, actions: NewActions) -> Iterator[None]:
        """The followed players' actions, and then `progress`, in time for the same write."""
        progress = replace(views.progress(self._race), teams=self._teams)
        for choice, viewers in self._by_choice():
            for moved in actions.pushes(self._scene.seats(choice)):
                yield
                broadcast([viewer.outbox for viewer in viewers if not viewer.left], moved)
            for group, rows in self._rows(choice, viewers, _WHOLE_FIELD):
                show_progress(group, replace(progress, players=rows))
                yield

    def _by_choice(self) -> Iterator[tuple[Choice, list[Viewer]]]:
        for choice, viewers in self._groups:
            for start in range(0, len(viewers), _UPDATED_A_STEP):
                yield choice, viewers[start : start + _UPDATED_A_STEP]

    def _rows(
        self, choice: Choice, viewers: list[Viewer], whole_up_to: int
    ) -> Iterator[tuple[list[Viewer], list[Player]]]:
        """Groups of those `viewers` who are still there, each with the rows that it is shown."""
        rows = self._scene.rows(self._scene.seats(choice), whole_up_to)
        if self._live is None:
            yield [viewer for viewer in viewers if not viewer.left], rows
            return
        for viewer in viewers:
            if not viewer.left:
                own = self._live.row_of(viewer.subscriber.player)
                yield [viewer], self._scene.with_own_result(rows, own)


def _tell(viewers: list[Viewer], push: Push, is_addressed: Addressed) -> Iterator[None]:
    for start in range(0, len(viewers), _TOLD_A_STEP):
        some = viewers[start : start + _TOLD_A_STEP]
        broadcast([x.outbox for x in some if not x.left and is_addressed(x.subscriber)], push)
        yield


def _differ(one: Race, other: Race) -> bool:
    same = len(one.seats) == len(other.seats)
    same = same and one.info.helped == other.info.helped
    return not (same and all(map(is_, one.seats.values(), other.seats.values())))
