"""What a finished race has to teach: pace, pauses, waste, the lead, and where a game was lost."""

from collections.abc import Sequence
from heapq import nlargest
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from typing import Any, NamedTuple

from engine.game import CARDS_IN_GAME
from engine.race import Race, Run, Seat, ranked
from engine.race.scoring.standings import splits
from engine.race.state import share_of
from engine.refusal import Refusal
from engine.solver import remarks
from engine.solver.coaching import Coaching, coach, coach_without_cards
from engine.solver.rescue import Rescue, Winnable, find_rescue, without_detours
from engine.solver.score import score
from engine.solver.solving import solve

PAUSES_SHOWN = 3
RESCUES_UNASKED = 3
FINISHERS_COACHED_UNASKED = 3


class Pause(NamedTuple):
    """`length` milliseconds with no action, from `at`, after action `n`."""

    at: int
    length: int
    n: int


class LeadChange(NamedTuple):
    at: int
    player: str


class PlayerReview(NamedTuple):
    """`wasted` counts the moves that were undone or that led back to an earlier position."""

    player: str
    name: str
    place: int
    moves: int
    undos: int
    wasted: int
    pace: tuple[tuple[int, int], ...]
    pauses: tuple[Pause, ...]
    rescue: Rescue | None
    splits: tuple[int, ...] = ()
    coaching: Coaching | None = None
    score: int | None = None
    goal: int = CARDS_IN_GAME

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "pace": [list(point) for point in self.pace],
            "pauses": [pause._asdict() for pause in self.pauses],
            "rescue": self.rescue.to_json() if self.rescue else None,
            "splits": list(self.splits),
            "coaching": self.coaching.to_json() if self.coaching else None,
        }


class Review(NamedTuple):
    """Players come in order of place. Times are milliseconds since the start."""

    par: int | None
    lead_changes: tuple[LeadChange, ...]
    players: tuple[PlayerReview, ...]
    sealed_until: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "par": self.par,
            "lead_changes": [change._asdict() for change in self.lead_changes],
            "players": [player.to_json() for player in self.players],
            "sealed_until": self.sealed_until,
        }


class Game(NamedTuple):
    """One player's part of a finished race: all that it takes to review that player."""

    seat: Seat
    place: int
    race_goal: int
    began: int
    timed: bool = True

    def figures(self) -> PlayerReview:
        """The part of the review that needs no search."""
        run = self.seat.run
        return PlayerReview(
            player=self.seat.who.player,
            name=self.seat.who.name,
            place=self.place,
            moves=run.moves,
            undos=sum(not action.moves for action in run.actions),
            wasted=_wasted(run),
            pace=tuple(run.pace()),
            pauses=_longest_pauses(run),
            rescue=None,
            splits=splits(self.seat, self.race_goal),
            score=score(run, self.seat.goal, self.began, timed=self.timed),
            goal=self.seat.goal,
        )

    def advice(self) -> tuple[Rescue | None, Coaching]:
        """The part of the review that needs a search. A finisher needs no rescue."""
        run, goal = self.seat.run, self.seat.goal
        rescue = None if self.seat.status == "finished" else find_rescue(run, goal)
        if rescue is None and self.seat.status != "finished":
            return None, Coaching(None, (), (remarks.NEVER_WINNABLE,))
        can_be_won = Winnable(run, goal, rescue.n if rescue else run.n)
        return rescue, coach(run, goal, self.began, can_be_won)


def review(race: Race, *, player: str | None = None) -> Review:
    """Rescue and coach `player`, or else the first few who finished, gave up or stalled."""
    info, games = race.info, games_of(race)
    advised = to_advise(games, player)
    players = [game.figures() for game in games]
    for game in advised:
        rescue, coaching = game.advice()
        players[game.place - 1] = players[game.place - 1]._replace(rescue=rescue, coaching=coaching)
    par, goal = info.par, info.settings.goal
    if par is None and goal == CARDS_IN_GAME:
        par = len(solve(info.deal).moves) or None
    return Review(par, lead_changes(players), tuple(players))


def sealed_review(race: Race, player: str) -> Review:
    """A player's own game, with nothing that tells of its deal, which others can still play."""
    (game,) = to_advise(games_of(race), player)
    own = game.figures()._replace(coaching=coach_without_cards(game.seat.run, game.began))
    return Review(None, (), (own,), race.info.policy.sealed_until)


def games_of(race: Race) -> list[Game]:
    """Each player's game, in order of place. Refuses a race that has not finished."""
    info = race.info
    if info.phase != "finished":
        # A rescue line would tell of undrawn cards.
        raise Refusal(
            "wrong_phase", "review_after_finish", "a race can be reviewed once it has finished"
        )
    goal, timed = info.settings.goal, info.settings.rank_by == "time"
    return [
        Game(seat, place, goal, info.joined_late.get(seat.number, 0), timed)
        for place, seat in enumerate(ranked(race), 1)
    ]


def to_advise(games: Sequence[Game], player: str | None, asker: str | None = None) -> list[Game]:
    """The games that a review searches: that of `player`, or else a few and the asker's.

    Those that every asker shares come first, so that nobody waits behind a whole crowd's own games.
    """
    if player is not None:
        if own := [game for game in games if game.seat.who.player == player]:
            return own
        raise Refusal("not_found", "did_not_race", "that player was not in this race")
    people_first = sorted(games, key=lambda game: game.seat.who.kind != "person")
    finished = [game for game in people_first if game.seat.status == "finished"]
    stopped = [game for game in people_first if _stopped(game.seat)]
    chosen = finished[:FINISHERS_COACHED_UNASKED] + stopped[:RESCUES_UNASKED]
    own = [game for game in games if game.seat.who.player == asker]
    return chosen + [game for game in own if all(game is not other for other in chosen)]


def _stopped(seat: Seat) -> bool:
    # An empty stock stands in for "stuck", which would take a search for every player to prove.
    return seat.status == "resigned" or (seat.status != "finished" and not seat.run.board.stock)


def _wasted(run: Run) -> int:
    boards = accumulate(chain(*run.gestures), run.deal.play, initial=run.deal.board)
    needed = len(without_detours(boards, key=lambda board: board)) - 1
    return run.moves - needed


def _longest_pauses(run: Run) -> tuple[Pause, ...]:
    """The first look at the deal is no pause."""
    times = pairwise(action.at for action in run.actions)
    pauses = (Pause(at, end - at, n) for n, (at, end) in enumerate(times, 1) if end > at)
    return tuple(nlargest(PAUSES_SHOWN, pauses, key=attrgetter("length")))


def lead_changes(players: Sequence[PlayerReview]) -> tuple[LeadChange, ...]:
    """As in the standings, the lead goes by share of one's goal, and then to who got there first.

    Between finishers it goes by final place, since the first of them need not win.
    """
    points = sorted(
        (at, index, step, min(home, player.goal))
        for index, player in enumerate(players)
        for step, (at, home) in enumerate(player.pace)
    )
    first_there: dict[tuple[int, int], int] = {}
    scores = [(0.0, 0)] * len(players)
    leader: int | None = None
    changes: list[LeadChange] = []
    for order, (at, index, step, home) in enumerate(points):
        goal, first = players[index].goal, first_there.setdefault((index, home), order)
        scores[index] = share_of(home, goal), -(players[index].place if home == goal else first)
        if step == 0:
            continue
        rivals = range(len(players)) if leader in (None, index) else (leader or 0, index)
        best = max(rivals, key=scores.__getitem__)
        if best != leader:
            leader = best
            changes.append(LeadChange(at, players[best].player))
    return tuple(changes)
