"""A player's seat: moves show at once, and reach the server exactly once."""

from itertools import islice

from clients.sdk.errors import Refused
from clients.sdk.frames import ask, refusal, retry_delay
from clients.sdk.lag import LagMeter
from clients.sdk.live_match import LiveMatch
from clients.sdk.match import MatchClient
from clients.sdk.prediction import Gesture, Position, Prediction
from clients.sdk.subscription import Subscription
from engine.game import DRAW, Board, Card, IllegalMove, Move
from race_server.protocol import Push, Reply, Request, pushes, requests
from race_server.protocol.replies import Error, Joined, MatchState, Played, Undone
from race_server.protocol.state import Ahead, Player

MOST_IN_FLIGHT = 32


class Seat(LiveMatch):
    """A match as one of its players sees and plays it.

    `you` is this player's row. `refusal` is why the server took moves back, until the next move.
    `lost` counts the actions that showed on the board and are gone, because the race ended before
    they arrived or the server's log lost its tail.
    """

    you: Player

    def __init__(self, client: MatchClient, code: str, subscription: Subscription) -> None:
        super().__init__(client, code, subscription)
        self.seated = True
        self.refusal: Refused | None = None
        self.lost = 0
        self._prediction: Prediction | None = None
        self._confirmed_moves = 0
        self._in_flight = 0
        self._window = MOST_IN_FLIGHT
        self._store_away = self._rewinding = False
        self._plan: dict[Board, Move] = {}
        self._lag = LagMeter(self._subscription.session.connection.uptime)

    @property
    def live(self) -> bool:
        """Whether moves get through: not while resuming, or while the server's store is away."""
        return self._subscription.entered and not self._store_away

    @property
    def lag(self) -> float:
        """Seconds that moves take to be acknowledged just now, or 0 if none was made lately."""
        return self._lag.milliseconds() / 1000

    @property
    def dealt(self) -> bool:
        """Whether there is a board yet."""
        return self._prediction is not None

    @property
    def board(self) -> Board:
        """The board with every move made so far.

        A drawn card is `FACE_DOWN` until its reply, unless the server sent it ahead.
        """
        return self._require_prediction().shown.board

    @property
    def gestures(self) -> tuple[Gesture, ...]:
        """The moves of each gesture not undone, oldest first."""
        return self._prediction.shown.gestures if self._prediction else ()

    @property
    def pending(self) -> int:
        """How many actions the server has not acknowledged yet."""
        return len(self._prediction.pending) if self._prediction else 0

    @property
    def moves(self) -> int:
        """The count of `you.moves`, with those that the server has not told of yet."""
        pending = self._prediction.pending if self._prediction else ()
        return max(self.you.moves, self._confirmed_moves + sum(len(x.moves) for x in pending))

    @property
    def free_moves(self) -> int | None:
        """How many moves cost no time, those made included. None if no move does."""
        allowance = self.allowance
        return allowance.moves + allowance.per_card * self.you.goal if allowance else None

    @property
    def penalty(self) -> int:
        """The milliseconds that wasted moves add, with those that the server has not told of."""
        wasted = max(0, self.moves - (self.free_moves or 0))
        return wasted * self.allowance.penalty if self.allowance else 0

    @property
    def racing(self) -> bool:
        """Whether this player can move now."""
        return (
            self.phase == "racing"
            and not self.closed
            and self.you.status == "racing"
            and self.board.home < self.you.goal
        )

    @property
    def can_undo(self) -> bool:
        """Whether `undo` would be allowed now."""
        return self.racing and self._why_no_undo() is None

    def play(self, *moves: Move | str, auto: bool = False) -> None:
        """Make one gesture, and send it without waiting. With no moves, do nothing.

        `auto` adds the moves to the previous gesture, for a program's own autoplay. Moves past the
        goal are left out. Raises `IllegalMove`, `NotationError`, or `Refused` unless `racing`, and
        then nothing has changed.
        """
        if not moves:
            return
        self._require_racing()
        board = self.board
        gesture: list[Move] = []
        for move in moves:
            if DRAW in gesture:
                raise IllegalMove("a draw can only be the last move of a gesture")
            gesture.append(Move.parse(str(move)))
            board = board.play(gesture[-1])
            if board.home >= self.you.goal:
                break
        self._act(tuple(gesture), auto)

    def undo(self) -> None:
        """Take the last gesture back, without waiting. Raises as `play` does."""
        self._require_racing()
        if reason := self._why_no_undo():
            raise IllegalMove(reason)
        self._act((), auto=False)

    async def settled(self) -> None:
        """Wait until every action is acknowledged or taken back, however long the outage."""
        await self.until(lambda: not self.pending)

    async def hint(self) -> Move | None:
        """The next move of the server's plan, or None if it sees no way on. See `may`.

        Ask again after each move: the plan is kept for as long as it is followed.
        """
        async with self._subscription.session.within_timeout():
            await self.settled()
        board = self.board
        if board not in self._plan:
            plan = await ask(self._client, requests.Hint(board.to_json()))
            self._plan, reached = {}, board
            for move in () if plan.lost else map(Move.parse, plan.moves):
                self._plan[reached] = move
                reached = reached.play(move)
        return self._plan.get(board)

    async def rewind(self) -> None:
        """Go back to the last position that can be won. Until that is done, no move is taken."""
        self._require_racing()
        self._rewinding = True
        try:
            async with self._subscription.session.within_timeout():
                await self.settled()
            n = self._require_prediction().confirmed.n + 1
            reply = await ask(self._client, requests.Rewind(n, match=self.code))
        finally:
            self._rewinding = False
        position, self._plan = Position.read(reply.n, reply.board, reply.gestures), {}
        self._reset_to(position)
        self._note_cards_ahead(position, reply.ahead)
        self._changes.notify()

    async def ready(self, ready: bool = True) -> None:
        await ask(self._client, requests.Ready(ready, match=self.code))

    async def resign(self) -> None:
        await self._ask_after_moves(requests.Resign(match=self.code))

    async def leave(self) -> None:
        """Give the seat up before the start, or resign after it, and get no more updates."""
        await self._ask_after_moves(requests.Leave(match=self.code))
        self._subscription.close(Refused("left", "you have left this race"))

    async def _ask_after_moves(self, request: Request[Reply]) -> None:
        async with self._subscription.session.within_timeout():
            await self.settled()
        await ask(self._client, request)

    def _require_prediction(self) -> Prediction:
        if self._prediction is None:
            raise Refused("wrong_phase", "the race has not started yet")
        return self._prediction

    def _require_racing(self) -> None:
        self._subscription.raise_if_closed()
        self._require_prediction()
        if not self.racing:
            raise Refused("wrong_phase", "your race is over")
        if self._rewinding:
            raise IllegalMove("wait a moment: the way back is being looked for")

    def _why_no_undo(self) -> str | None:
        if self.settings.undo == "off":
            return "undo is off in this race"
        if not self.gestures:
            return "there is nothing to undo"
        if self.settings.undo == "safe" and DRAW in self.gestures[-1]:
            return "a draw can't be undone in this race"
        return None

    def _act(self, moves: Gesture, auto: bool) -> None:
        self._require_prediction().add(moves, auto)
        self._lag.sent()
        self.refusal = None
        self._send_pending()
        self._changes.notify()

    def _send_pending(self) -> None:
        if self._subscription.entered and self._prediction:
            for action in islice(self._prediction.pending, self._in_flight, self._window):
                self._in_flight += 1
                request: Request[Reply] = action.request(self.code)
                self._subscription.send(request, self._action_answered)

    def _send_again(self, window: int) -> None:
        self._in_flight, self._window = 0, window
        self._send_pending()

    def _action_answered(self, reply: Reply | Error) -> None:
        self._store_away = isinstance(reply, Error) and reply.code == "unavailable"
        if isinstance(reply, Reply):
            drawn = reply.drawn if isinstance(reply, Played) else None
            self._confirmed_moves += len(self._require_prediction().pending[0].moves)
            self._require_prediction().confirm(Card(drawn) if drawn else None)
            if isinstance(reply, Played | Undone):
                self._note_cards_ahead(self._require_prediction().confirmed, reply.ahead)
            self._lag.answered()
            self._in_flight -= 1
            self._window = min(self._window + 1, MOST_IN_FLIGHT)
            self._send_pending()
        elif (delay := retry_delay(reply)) is not None:
            # Start again with one action: a whole backlog would only be refused once more.
            self._window = 0
            self._subscription.later(delay, lambda: self._send_again(window=1))
        else:
            self.refusal = refusal(reply)
            if reply.code == "wrong_phase":
                self.lost += self.pending
            if reply.board:
                self._subscription.forget_sent()
                self._reset_to(Position.read(reply.n or 0, reply.board, reply.gestures or []))
                self._note_cards_ahead(self._require_prediction().confirmed, reply.ahead)
            else:
                self._reset_to(self._require_prediction().confirmed)
                self._subscription.enter()

    def _reset_to(self, position: Position) -> None:
        """Go to a position, and drop what was predicted."""
        self._prediction = self._prediction or Prediction(position)
        self._prediction.reset(position)
        self._in_flight = 0
        self._lag.restart(0)

    def _note_cards_ahead(self, position: Position, ahead: Ahead) -> None:
        self._require_prediction().learn(position.board.stock, ahead or [])

    def _load(self, state: MatchState) -> None:
        assert isinstance(state, Joined)
        super()._load(state)
        self.you = state.you
        self._store_away = False
        stored = Position.read(state.n, state.board, state.gestures) if state.board else None
        held = self._prediction
        resumes = bool(held and stored and held.leads_to(stored))
        if held and not resumes and held.shown.n > state.n:
            self.lost += held.shown.n - state.n
            self.refusal = Refused("out_of_order", "the server has lost your last moves")
        if not resumes:
            self._confirmed_moves = state.you.moves
        if stored is None:
            self._prediction = None
        elif not resumes:
            self._reset_to(stored)
        if stored:
            self._note_cards_ahead(stored, state.ahead)
        self._lag.restart(self.pending)
        self._send_again(MOST_IN_FLIGHT)

    def _apply(self, push: Push) -> None:
        super()._apply(push)
        match push:
            case pushes.Started() if not self._prediction:
                self._reset_to(Position(0, push.board.playable()))
                self._note_cards_ahead(self._require_prediction().confirmed, push.ahead)
            case pushes.Replaced() if self._subscription.replaced_by_own_join():
                self._subscription.enter()
            case pushes.Replaced():
                self._subscription.close(
                    Refused("replaced", "your seat was taken over in another window")
                )

    def _take_rows(self, rows: list[Player]) -> None:
        super()._take_rows(rows)
        player = self._client.player
        if own := next((row for row in rows if row.player == player), None):
            self.you = own

    def _stop(self) -> None:
        if self._prediction:
            self._reset_to(self._prediction.confirmed)
