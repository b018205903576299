"""Works out which index rows some ledger entries change. It does no I/O."""

from collections import defaultdict
from itertools import combinations
from typing import Any, assert_never

from engine.race import Worth
from engine.race.scoring.results import results
from race_server.club.careers import Career, career_id
from race_server.club.challenges import attempt_row, challenge_index
from race_server.club.days import day_of
from race_server.club.entries import (
    Entry,
    Linked,
    Moderated,
    ParFound,
    Placing,
    RecoveryKeyMade,
    Renamed,
    Result,
    Scrubbed,
    Unlinked,
    erased_name,
    par_key,
)
from race_server.club.indexes import BANNED, Indexes, position_of, row
from race_server.club.ranking import DAILY_TERMS
from race_server.club.ratings import is_rated, rate_as_before_ranked, rate_ranked
from race_server.store import Row

_NAMES_IN_HISTORY = 3
# Pairs grow with the square of the field, and in a larger one nobody is a friend.
_HEAD_TO_HEAD_FIELD = 32

# The position of a result, the rival, and whether the player came ahead.
Meeting = tuple[int, str, bool]


def players_in(entry: Entry) -> list[str]:
    if isinstance(entry, Result):
        learning = (each for each in entry.placings if each.level or not each.scripted)
        return [career_id(each.player, each.level) for each in learning]
    if isinstance(entry, Moderated):
        return [entry.subject] if entry.action in ("rename", "erase") else []
    return [] if isinstance(entry, ParFound | Scrubbed) else [entry.player]


class IndexChanges:
    """Collects the rows to write for a page of entries.

    `careers` are those of every player in the entries, as of just before them, and are updated in
    place. An entry whose key is among the `projected` is passed over.
    """

    def __init__(self, indexes: Indexes, careers: dict[str, Career], projected: set[str]) -> None:
        self.careers = careers
        self.outcomes: list[Row] = []
        self.rows: defaultdict[str, dict[str, Row]] = defaultdict(dict)
        self.meetings: defaultdict[str, list[Meeting]] = defaultdict(list)
        self._indexes = indexes
        self._projected = projected
        self._position = 0

    def apply(self, position: int, entry: Entry) -> None:
        if entry.key in self._projected:
            return
        self._projected.add(entry.key)
        self._position = position
        outcome: object = None
        match entry:
            case Renamed():
                self.careers[entry.player].rename(entry.name)
            case Moderated(action="rename"):
                self.careers[entry.subject].rename(entry.name)
            case Moderated(action="erase"):
                self.careers[entry.subject].rename(erased_name(entry.subject))
                self.careers[entry.subject].erased = True
            case Moderated(action="ban" | "unban"):
                self._put(self._indexes.bans, entry.subject, BANNED if entry.action == "ban" else 1)
            case Linked() | Unlinked() | RecoveryKeyMade() | Moderated() | Scrubbed():
                pass  # `identity_rows` projects these
            case Result(void=True):
                self._add_void_result(entry)
            case Result():
                outcome = self._add_result(entry)
            case ParFound():
                outcome = entry.par
            case _:
                assert_never(entry)
        self.outcomes.append(row(entry.key, 0, position, outcome))

    def _put(self, index: str, member: str, score: float, value: object = None) -> None:
        self.rows[index][member] = row(member, score, self._position, value)

    def _add_result(self, result: Result) -> dict[str, tuple[int, int, bool]]:
        """Gives each rated player's rating, its change, and whether it is provisional."""
        worths = result.worths()
        people = [(each, earned) for each, earned in worths if each.is_genuine]
        ratings = self._rate(result, people) if is_rated(result) else {}
        if len(people) <= _HEAD_TO_HEAD_FIELD:
            for (ahead, better), (behind, worse) in combinations(people, 2):
                # Equal points are a tie, a stop that settled nothing, or a race that didn't.
                if better.points > worse.points and not (better.interfered or ahead.helped):
                    self.meetings[ahead.player].append((self._position, behind.player, True))
                    self.meetings[behind.player].append((self._position, ahead.player, False))
        told = results({each.player: earned for each, earned in worths})
        for placing, earned in worths:
            # The times of a game played elsewhere are the player's own word.
            if (placing.level or not placing.scripted) and result.kind != "practice":
                career = self.careers[career_id(placing.player, placing.level)]
                career.note_pace(placing, result.rank_by)
            if not placing.scripted:
                practice = self._is_practice(result, placing)
                self._add_to_career(result, placing, earned.won)
                rating, change, _ = ratings.get(placing.player, (None, None, True))
                value = _as_history(result, placing, earned)
                value["result"] = told[placing.player]._asdict()
                value |= {"rating": rating, "change": change, "practice": practice}
                unseen_deal = not practice if result.kind == "daily" else result.secret_deal
                if unseen_deal and _is_timed(result, placing) and placing.time is not None:
                    # These put it in the player's trend.
                    value |= {
                        "par": result.par,
                        "par_key": par_key(result.match, result.created_at),
                    }
                self._put_in_order(self._indexes.history(placing.player), value)
        if result.kind == "series" and result.ref:
            self._put_in_order(self._indexes.series(result.ref), result)
        if result.kind == "ghost" and result.ref:
            for placing, _ in people:
                self._add_attempt(result.ref, result, placing)
        return ratings

    def _add_void_result(self, result: Result) -> None:
        """It counts nowhere, but uses up a daily attempt: the next was on a deal already seen."""
        for placing in result.placings:
            if not placing.scripted:
                career = self.careers[placing.player]
                career.name = career.name or placing.name
                if result.kind == "daily":
                    career.note_attempt(day_of(result.created_at))

    def _add_attempt(self, challenge: str, result: Result, placing: Placing) -> None:
        goal = placing.goal or result.goal
        rows = self.rows[challenge_index(self._indexes, challenge, goal, result.rank_by)]
        attempt = attempt_row(result, placing)
        rows[placing.player] = max(rows.get(placing.player, attempt), attempt, key=position_of)

    def _put_in_order(self, index: str, value: object) -> None:
        self._put(index, str(self._position), self._position, value)

    def _rate(
        self, result: Result, people: list[tuple[Placing, Worth]]
    ) -> dict[str, tuple[int, int, bool]]:
        people = [(each, earned) for each, earned in people if each.took_part]
        careers = {each.player: self.careers[each.player] for each, _ in people}
        before = {player: career.rating for player, career in careers.items()}
        worths = [earned for _, earned in people]
        if result.ranked:
            rate_ranked(careers, worths, result.at)
        else:
            rate_as_before_ranked(list(careers.values()), worths, result.revision)
        for player, career in careers.items():
            if career.on_leaderboard:
                self._put(self._indexes.ratings, player, -career.mu)
            self._put_in_order(self._indexes.chart(player), (result.at, career.rating))
        return {
            player: (career.rating, career.rating - before[player], career.provisional)
            for player, career in careers.items()
        }

    def _is_practice(self, result: Result, placing: Placing) -> bool:
        """Whether it is a daily attempt after the one that counted. Ask before adding it."""
        career = self.careers[placing.player]
        return result.kind == "daily" and career.has_played(day_of(result.created_at))

    def _add_to_career(self, result: Result, placing: Placing, won: bool) -> None:
        career, unseen_deal = self.careers[placing.player], result.secret_deal
        if not career.renamed:
            career.name = placing.name
        if result.kind == "daily":
            day = day_of(result.created_at)
            unseen_deal = not career.has_played(day)
            career.note_attempt(day)
            if unseen_deal and placing.on_boards:
                self._put_on_daily_board(day, result.match, placing, career.streak(day))
        if len(result.placings) > 1 and result.kind != "practice":
            career.races += 1
            career.wins += won and not placing.too_fast
        if unseen_deal and _is_timed(result, placing):
            career.note_time(result.goal, placing)

    def _put_on_daily_board(self, day: int, match: str, placing: Placing, streak: int) -> None:
        order, _, value = DAILY_TERMS.entry(
            placing, streak=streak, match=match, splits=placing.splits
        )
        self._put(self._indexes.daily(day), placing.player, order, value)
        self._put(self._indexes.days, str(day), day)


def _is_timed(result: Result, placing: Placing) -> bool:
    """Whether its time compares with the player's others to the race's goal."""
    return placing.on_boards and placing.goal is None and result.rank_by == "time"


def _figures(placing: Placing) -> dict[str, Any]:
    return {name: getattr(placing, name) for name in ("status", "home", "moves", "time", "penalty")}


def _as_history(result: Result, placing: Placing, earned: Worth) -> dict[str, Any]:
    leaders = result.placings[: _NAMES_IN_HISTORY + 1]
    rivals = [each for each in leaders if each is not placing][:_NAMES_IN_HISTORY]
    return {
        "match": result.match,
        "public": result.public,
        "at": result.at,
        "kind": result.kind,
        "goal": placing.goal or result.goal,
        "total": len(result.placings),
        "place": earned.place,
        "ended": earned.ended,
        **_figures(placing),
        "too_fast": placing.too_fast,
        "helped": placing.helped,
        "against": [each.name for each in rivals],
        "rivals": [each.player for each in rivals],
    }
