"""Takes one websocket's requests to their handlers: in order, within limits, each answered once."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from msgspec.structs import replace

from engine.refusal import Refusal
from race_server.gateway.caller import Caller, TooFast
from race_server.gateway.decoding import BadFrame, decode_request
from race_server.gateway.routes import DetailedRefusal, Outcome, Route
from race_server.protocol import replies
from race_server.protocol.base import Reply
from race_server.transport.frames import framed
from race_server.transport.quotas import TokenBucket

# Reading stops while this many requests are unanswered, and for a moment after `rate_limited`.
_MOST_UNANSWERED = 256
_PAUSE_SECONDS = 0.05
# After a long frame, reading stops as if it were a message for each this many bytes.
_BYTES_A_MESSAGE = 1024
_SEARCHES_AT_ONCE = 4
# Milliseconds that a client is told to wait, where no better figure is known.
_RETRY_AFTER = 250


class Dispatcher:
    """Once `stopped` is set it takes no more requests, and answers those that it has.

    `on_hello` is called once, when the caller has said who they are.
    """

    def __init__(
        self,
        caller: Caller,
        routes: Mapping[str, Route],
        rate_limit: int,
        on_hello: Callable[[], None],
    ) -> None:
        self._on_hello: Callable[[], None] | None = on_hello
        self.caller = caller
        self._routes = routes
        self.unanswered = 0
        self.stopped = False
        self._outbox = caller.outbox
        self._clock = caller.clock
        self._bucket = (
            TokenBucket(rate_limit, 1000, 2 * rate_limit, self._clock()) if rate_limit else None
        )
        self._rate_limit = rate_limit
        self._frame_depth = caller.limits.frame_depth
        self._paused_until = 0.0
        # Only there while a request is holding others up: an empty deque is not small.
        self._queue: deque[tuple[int, Route, Any]] | None = None
        # `_held_up` while later requests must wait for an earlier one's reply.
        self._held_up = self._draining_queue = False
        self._searches = 0

    @property
    def busy(self) -> bool:
        """Whether the socket should stop reading for now."""
        is_paused = self._paused_until > 0 and time.monotonic() < self._paused_until
        return is_paused or self.unanswered >= _MOST_UNANSWERED

    def closed(self) -> None:
        self.caller.gone = True
        self.caller.unsubscribe_all()

    def received(self, data: bytes, binary: bool) -> None:
        if self.stopped:
            return
        self.unanswered += 1
        if len(data) > _BYTES_A_MESSAGE and self._rate_limit:
            self._pause_reading(len(data) / _BYTES_A_MESSAGE / self._rate_limit)
        wait = self._spend(self._bucket) if self._bucket else 0
        try:
            number, route, request = decode_request(
                self._outbox.codec, data, binary, self._frame_depth, self._routes
            )
        except BadFrame as refusal:
            self._respond(refusal.number, refusal)
            return
        if wait:
            self._respond(
                number,
                TooFast(wait, "too_many_messages", "too many messages a second (rate limit)"),
            )
        elif route.order == "at_once":
            route.start(self.caller, request, partial(self._respond, number))
        elif not self._held_up:
            self._start(number, route, request)
        elif self._queue is None:
            self._queue = deque([(number, route, request)])
        else:
            self._queue.append((number, route, request))

    def _start(self, number: int, route: Route, request: Any) -> None:
        caller, respond = self.caller, self._respond
        if not caller.player and route.needs_hello:
            respond(number, Refusal("forbidden", "hello_first", "say hello first"))
            return
        if caller.banned and not route.open_to_banned:
            respond(number, Refusal("forbidden", "banned", "this server's operator has banned you"))
            return
        if route.order == "search" and self._searches < _SEARCHES_AT_ONCE:
            self._searches += 1
            respond = self._respond_to_search
        elif not route.keeps_order(caller, request):
            self._held_up = True
            respond = self._respond_and_go_on
        route.start(caller, request, partial(respond, number))

    def _respond_to_search(self, number: int | None, outcome: Outcome) -> None:
        self._searches -= 1
        self._respond(number, outcome)

    def _respond_and_go_on(self, number: int | None, outcome: Outcome) -> None:
        self._respond(number, outcome)
        self._held_up = False
        if self._on_hello and self.caller.player:
            self._on_hello()
            self._on_hello = None
        # A request that is answered at once comes back here, and leaves the rest to this loop.
        if not self._draining_queue:
            self._draining_queue = True
            while self._queue and not self._held_up:
                self._start(*self._queue.popleft())
            self._draining_queue, self._queue = False, self._queue or None

    def _respond(self, number: int | None, outcome: Outcome) -> None:
        frame: Reply | replies.Error
        if isinstance(outcome, Refusal):
            if outcome.code == "not_found":
                self.caller.quota.wrong_codes.spend()
            frame = _error(number, outcome)
        else:
            frame, outcome.id = outcome, number or 0
        self.unanswered -= 1
        self._outbox.send(framed(self._outbox.codec, frame), is_reply=True)

    def _spend(self, bucket: TokenBucket) -> int:
        """Milliseconds to wait, or 0 if the rate limit allows one more message."""
        if wait := bucket.wait(self._clock()):
            self._pause_reading(_PAUSE_SECONDS)
        else:
            bucket.spend()
        return wait

    def _pause_reading(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)


def _error(number: int | None, refusal: Refusal) -> replies.Error:
    error = replies.Error.of(refusal, number)
    if refusal.code == "rate_limited":
        error.retry_after = refusal.retry_after if isinstance(refusal, TooFast) else _RETRY_AFTER
    return replace(error, **refusal.fields) if isinstance(refusal, DetailedRefusal) else error
