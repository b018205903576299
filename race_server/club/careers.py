"""All that one player's results add up to."""

from itertools import zip_longest

from msgspec import Struct

from engine.race.settings import RankBy
from race_server.club.entries import Placing
from race_server.club.pace import BOTS_MEMORY, MEMORY, NEWCOMERS_MOVES, Pace, first_pace

GOALS_WITH_BEST_TIMES = (26, 52, 104)

POINTS_A_MU = 40
_FIRST_MU, _FIRST_RATING = 25.0, 1500
# A rating is settled at this sigma or less. In simulations it then follows true strength.
_SETTLED_SIGMA = 5.0


def career_id(player: str, level: int | None) -> str:
    """The server's bots of one level share a career, since each race gives them new ids."""
    return f"bots-level-{level}" if level else player


class Career(Struct, array_like=True):
    """One player's totals, rating and streak, as the projector stores them.

    `mu` and `sigma` are openskill's. `best` is the time and moves for each goal, and
    `best_splits` the least time to each mark on the way to it.

    `runs` are the first and last day of the latest unbroken runs of daily deals. There are two,
    since an attempt begun before midnight can end after the next day's. `attempts` counts those on
    the last day.

    `balances` has the rating points won, less those lost, against some opponents by id.
    `ranked_starts` are the starting times of the latest ranked races. `pace` is in milliseconds,
    and `move_pace` in moves. The server's bots of one level share a career that has only those.
    """

    name: str = ""
    races: int = 0
    wins: int = 0
    rated: int = 0
    mu: float = _FIRST_MU
    sigma: float = _FIRST_MU / 3
    best: dict[int, tuple[int, int]] = {}
    runs: list[tuple[int, int]] = []
    attempts: int = 0
    renamed: bool = False
    best_splits: dict[int, list[int]] = {}
    erased: bool = False
    pace: Pace = Pace()
    balances: dict[str, float] = {}
    ranked_starts: list[int] = []
    move_pace: Pace = Pace(NEWCOMERS_MOVES)

    @property
    def rating(self) -> int:
        return round(_FIRST_RATING + (self.mu - _FIRST_MU) * POINTS_A_MU)

    @property
    def provisional(self) -> bool:
        return self.sigma > _SETTLED_SIGMA

    @property
    def on_leaderboard(self) -> bool:
        return not (self.provisional or self.erased)

    def rename(self, name: str) -> None:
        if not self.erased:
            self.name, self.renamed = name, True

    def streak(self, day: int) -> int:
        """Days in a row up to `day`, or up to the day before while `day` can still be played."""
        running = (min(last, day) - first + 1 for first, last in self.runs if last >= day - 1)
        return max([0, *running])

    def has_played(self, day: int) -> bool:
        return any(first <= day <= last for first, last in self.runs)

    def attempts_on(self, day: int) -> int:
        return self.attempts if self.runs and self.runs[-1][1] == day else 0

    def note_attempt(self, day: int) -> None:
        if not self.runs or day >= self.runs[-1][1]:
            self.attempts = self.attempts_on(day) + 1
        merged: list[tuple[int, int]] = []
        for first, last in sorted([*self.runs, (day, day)]):
            if merged and first <= merged[-1][1] + 1:
                merged[-1] = merged[-1][0], max(last, merged[-1][1])
            else:
                merged.append((first, last))
        self.runs = merged[-2:]

    def note_pace(self, placing: Placing, rank_by: RankBy) -> None:
        """Time spent in a race for the fewest moves tells nothing of speed."""
        memory = BOTS_MEMORY if placing.level else MEMORY
        whole = (placing.played_for or placing.reached) + placing.penalty
        home, moves, spent = placing.unaided or (placing.home, placing.moves, whole)
        self.move_pace = self.move_pace.after(home, moves, memory)
        if rank_by == "time":
            self.pace = self.pace_for("time", placing.level).after(home, spent, memory)

    def pace_for(self, rank_by: RankBy, level: int | None = None) -> Pace:
        """The pace in moves or time, whichever decides the race. A server's bot has a `level`."""
        if rank_by == "moves":
            return self.move_pace
        return first_pace(level) if level and not self.pace.weight else self.pace

    def note_time(self, goal: int, placing: Placing) -> None:
        if placing.time is not None and goal in GOALS_WITH_BEST_TIMES:
            run = placing.time + placing.penalty, placing.moves
            self.best[goal] = min(run, self.best.get(goal, run))
        if placing.splits and not placing.penalty:
            times = zip_longest(placing.splits, self.best_splits.get(goal, ()))
            self.best_splits[goal] = [min(x for x in pair if x is not None) for pair in times]
