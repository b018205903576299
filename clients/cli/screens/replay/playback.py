"""A position in a finished match: whose board, and when."""

from collections.abc import Iterable

from msgspec.structs import replace

from clients.cli.names import labelled_names
from clients.sdk import Outcome, Player
from engine.game import Move
from engine.race import Frame, Race, Run, Timeline, frames, outcome, placed, timelines
from engine.race.scoring.standings import ended
from engine.race.state import share_of

SPEEDS = (0.5, 1, 2, 4, 8, 16, 32)
_MILLISECONDS_A_LINE_MOVE = 900


class Playback:
    """`at` is the time and `n` the action shown; several actions can share one time.

    While `branch` is set, the timeline is not the player's own but a line that wins from it.
    """

    def __init__(self, race: Race) -> None:
        self.race = race
        self.timelines = timelines(race)
        self.chosen = 0
        self.branch: Timeline | None = None
        self.branches_at = 0
        self.at = 0.0
        self.n = 0
        self.speed: float = 1
        self.playing = True
        self.names = labelled_names([line.who for line in self.timelines])
        self.outcome = Outcome.of(outcome(race))

    @property
    def name(self) -> str:
        return self.names[self.timeline.who.player]

    @property
    def timeline(self) -> Timeline:
        return self.branch or self.timelines[self.chosen]

    @property
    def frame(self) -> Frame:
        return self.timeline.frames[self.n]

    @property
    def length(self) -> int:
        lines = [self.branch] if self.branch else self.timelines
        return max(line.frames[-1].at for line in lines)

    @property
    def is_at_end(self) -> bool:
        return not self.branch and self.at >= self.length and self.n == self.timeline.run.n

    def run_so_far(self) -> Run:
        run = self.timeline.run
        return Run.from_steps(run.deal, run.steps()[: self.n])

    def play(self) -> None:
        if self.at >= self.length:
            self.go_to(self.branches_at if self.branch else 0)
        self.playing = True

    def advance(self, milliseconds: float) -> None:
        if self.playing:
            self.seek(self.at + milliseconds * self.speed)
            self.playing = self.at < self.length

    def seek(self, at: float) -> None:
        self.at = max(0, min(at, self.length))
        self.n = self.timeline.frame_at(int(self.at)).n

    def go_to(self, n: int) -> None:
        self.n = max(0, min(n, self.timeline.run.n))
        self.at, self.playing = self.frame.at, False

    def change_speed(self, step: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + step, len(SPEEDS) - 1))]

    def choose(self, index: int) -> None:
        self.chosen, self.branch = index % len(self.timelines), None
        self.seek(self.at)

    def index_of(self, player: str) -> int:
        """A player's position among the timelines; the winner's for one who was not there."""
        players = [line.who.player for line in self.timelines]
        return players.index(player) if player in players else 0

    def branch_off(self, n: int, line: Iterable[Move]) -> None:
        """Leave the chosen player's game after action `n`, to follow `line`."""
        self.branch = None
        self.go_to(n)
        run, at = self.run_so_far(), self.frame.at
        for number, move in enumerate(line, start=1):
            run = run.play([move], at=at + number * _MILLISECONDS_A_LINE_MOVE)
        self.branch, self.branches_at = self.timeline._replace(run=run, frames=frames(run)), n

    @property
    def goal(self) -> int:
        """That of the player who is shown."""
        return self.race.info.goal_of(self.timeline.who.player)

    def rows(self) -> list[Player]:
        """The standings at this moment. At the end they are the race's own."""
        if self.is_at_end:
            return self._final_rows()
        now = [
            (line, line.frames[self.n] if line is self.timeline else line.frame_at(int(self.at)))
            for line in self.timelines
        ]
        info = self.race.info
        now.sort(key=lambda x: -share_of(x[1].board.home, info.goal_of(x[0].who.player)))
        return [_row(*pair, place, self.race) for place, pair in enumerate(now, start=1)]

    def _final_rows(self) -> list[Player]:
        info, lines = self.race.info, {line.who.player: line for line in self.timelines}
        reason, rows = info.finish.reason if info.finish else None, []
        for place, seat in placed(self.race):
            line = lines[seat.who.player]
            row = _row(line, line.frames[-1], place, self.race)
            rows.append(replace(row, ended=ended(seat, reason)))
        return rows


def _row(line: Timeline, frame: Frame, place: int, race: Race) -> Player:
    who, done = line.who, frame.n == line.run.n
    seat = race.seats[race.info.seat_numbers[who.player]]
    return Player(
        *(who.player, who.name, who.kind, who.level),
        ready=True,
        connected=True,
        status=line.status if done else "racing",
        home=frame.board.home,
        moves=line.run.moves if done else sum(len(x.moves) for x in line.frames[: frame.n + 1]),
        place=place,
        time=line.time if done else None,
        goal=seat.goal,
        penalty=seat.penalty if done else 0,
        team=race.info.teams.get(who.player),
    )
