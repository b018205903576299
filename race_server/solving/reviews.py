"""Makes the reviews of finished matches on one node: each part once, in a worker of their own.

The worker is sent a few games at a time, so neither process copies a whole match. A match has one
job at most in the worker's queue, so a crowd can't fill that, and a small race's review takes turns
with a large one's.
"""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace

from engine.game import CARDS_IN_GAME
from engine.race import Race
from engine.refusal import Refusal
from engine.solver.reviewing import (
    Game,
    PlayerReview,
    games_of,
    lead_changes,
    sealed_review,
    to_advise,
)
from race_server.protocol import reviews
from race_server.solving import searches
from race_server.solving.worker_process import WorkerProcess
from race_server.support.shared_work import SharedWork

Advice = tuple[reviews.Rescue | None, reviews.Coaching]
Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

# A job takes whole games, until they have this many moves.
_MOVES_A_JOB = 4000
# After this long on a match's figures, the answer is `unavailable`. `skippy review` has no limit.
_WORKING_SECONDS = 60
# Beyond this, each player's pace is thinned evenly, and changes of lead follow the thinned pace.
# A race of 1,000 players who each bring every card home has 104,000.
_POINTS_A_REVIEW = 120_000
# Reviews that are kept in memory: fewer of those with more players than a small field has.
_SMALL_FIELD, _SMALL_KEPT, _LARGE_KEPT = 16, 100, 2
_ADVICE_KEPT = 500
# Seconds between looks at whether an asker is still there.
_CHECK_SECONDS = 0.25


class Reviews:
    """A review is the figures of all players, which everyone shares, and advice for some."""

    def __init__(self, worker: WorkerProcess) -> None:
        self.worker = worker
        self._small = SharedWork[reviews.RaceReview](_SMALL_KEPT)
        self._large = SharedWork[reviews.RaceReview](_LARGE_KEPT)
        self._advice = SharedWork[Advice](_ADVICE_KEPT)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def of(
        self, race: Race, player: str | None, gone: Callable[[], bool], asker: str | None = None
    ) -> reviews.RaceReview:
        """As `engine.review`, and with advice for the `asker`. `gone` tells if they have left."""
        review = asyncio.create_task(self._review(race, player, asker))
        try:
            while not gone():
                if (await asyncio.wait([review], timeout=_CHECK_SECONDS))[0]:
                    return review.result()
            raise Refusal("unavailable", "connection_closed", "the connection has closed")
        finally:
            review.cancel()

    async def sealed(self, race: Race, player: str) -> reviews.RaceReview:
        """As `sealed_review`. It needs no search, but a game can have thousands of moves."""
        return await self._run(race, _sealed, race, player)

    async def _run(
        self, race: Race, job: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        async with self._turns.setdefault(race.info.match, asyncio.Lock()):
            return await self.worker.run(job, *arguments)

    async def _review(
        self, race: Race, player: str | None, asker: str | None
    ) -> reviews.RaceReview:
        info = race.info
        # A code can be given out again once retention has deleted its match.
        # An operator can change the names.
        key = info.match, info.created_at, hash(tuple(x.who.name for x in race.seats.values()))
        kept = self._small if len(race.seats) <= _SMALL_FIELD else self._large
        found = await kept.get(key, partial(self._make_figures, race))
        players = list(found.players)
        for game in to_advise(games_of(race), player, asker):
            search = partial(self._run, race, _advice, game)
            rescue, coaching = await self._advice.get((key, game.place), search)
            index = game.place - 1
            players[index] = replace(players[index], rescue=rescue, coaching=coaching)
        return replace(found, par=info.par or found.par, players=players)

    async def _make_figures(self, race: Race) -> reviews.RaceReview:
        info, games = race.info, games_of(race)
        par, goal = info.par, info.settings.goal
        points = max(CARDS_IN_GAME, _POINTS_A_REVIEW // max(1, len(games)))
        players: list[PlayerReview] = []
        try:
            async with asyncio.timeout(_WORKING_SECONDS):
                for batch in _batches(games):
                    players += await self._run(race, _figures, batch, points)
                if par is None and goal == CARDS_IN_GAME:
                    par = await self._run(race, searches.par, info.deal.seed)
                leads = await self._run(race, lead_changes, players)
        except TimeoutError:
            raise Refusal(
                "unavailable",
                "review_too_long",
                "this review takes the server too long: use skippy review",
            ) from None
        changes = [reviews.LeadChange(*change) for change in leads]
        return reviews.RaceReview(par, changes, list(map(_as_struct, players)))


def _batches(games: Sequence[Game]) -> Iterator[list[Game]]:
    batch, moves = [], 0
    for game in games:
        batch.append(game)
        moves += game.seat.run.moves
        if moves >= _MOVES_A_JOB or game is games[-1]:
            yield batch
            batch, moves = [], 0


def _as_struct(player: PlayerReview) -> reviews.PlayerReview:
    pauses = [reviews.Pause(*pause) for pause in player.pauses]
    pace, splits = list(player.pace), list(player.splits)
    return reviews.PlayerReview(
        *player[:6], pace, pauses, None, splits, None, player.score, player.goal
    )


def _figures(games: Sequence[Game], points: int) -> list[PlayerReview]:
    """The worker's job. A pace of more than `points` is thinned evenly, and keeps both ends."""

    def thinned(player: PlayerReview) -> PlayerReview:
        step = -(-len(player.pace) // points)
        return player._replace(pace=player.pace[:-1:step] + player.pace[-1:])

    return [thinned(game.figures()) for game in games]


def _advice(game: Game) -> Advice:
    """The worker's job."""
    found = [part and part.to_json() for part in game.advice()]
    advice: Advice = msgspec.convert(found, Advice)
    return advice


def _sealed(race: Race, player: str) -> reviews.RaceReview:
    """The worker's job."""
    return msgspec.convert(sealed_review(race, player).to_json(), reviews.RaceReview)
