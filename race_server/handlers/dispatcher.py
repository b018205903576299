"""One websocket's requests: checked, applied in order, and each answered once."""

import time
from collections import deque
from functools import partial

import msgspec

from engine.race import Race, Refusal, clean_text
from race_server.handlers import ROUTES, Route, actions
from race_server.handlers.context import RequestContext, TooFast
from race_server.protocol import Message, requests
from race_server.protocol.codecs import is_deeper_than
from race_server.runtime.aggregate import unavailable
from race_server.store import StoreError
from race_server.support import logger
from race_server.transport.frames import framed
from race_server.transport.token_bucket import TokenBucket

# Reading stops while this many requests are unanswered, and for a moment after `rate_limited`.
_UNANSWERED = 256
_COOLING_SECONDS = 0.05
# After a longer frame, reading stops for the time of as many messages: it costs as much to decode.
_BYTES_A_MESSAGE = 1024
_SEARCHES_AT_ONCE = 4
# Milliseconds that a client is told to wait, where no better figure is known.
_RETRY_AFTER = 250


class Session:
    """Moves go straight to their room. Any other request holds up those behind it until it ends."""

    def __init__(self, context: RequestContext, rate_limit: int) -> None:
        self.context = context
        self.unanswered = 0
        self.stopped = False
        self._socket = context.socket
        self._clock = context.node.clock
        self._allowance = (
            TokenBucket(rate_limit, 1000, 2 * rate_limit, self._clock()) if rate_limit else None
        )
        self._rate_limit = rate_limit
        self._cooling_until = 0.0
        # Only there while a request is holding others up: an empty deque is not small.
        self._queue: deque[tuple[int, Route, requests.Request]] | None = None
        self._searches = 0

    @property
    def busy(self) -> bool:
        cooling = bool(self._cooling_until) and time.monotonic() < self._cooling_until
        return cooling or self.unanswered >= _UNANSWERED

    def closed(self) -> None:
        self.context.leave_all()

    def received(self, data: bytes, binary: bool) -> None:
        if self.stopped:
            return
        self.unanswered += 1
        if len(data) > _BYTES_A_MESSAGE and self._rate_limit:
            self._cool(len(data) / _BYTES_A_MESSAGE / self._rate_limit)
        number = None
        try:
            message, number = self._decode(data, binary)
            route, request = self._check(message, len(data))
        except Refusal as refusal:
            self._spend()
            self._refuse(number, refusal)
            return
        if wait := self._spend():
            self._refuse(number, TooFast("too many messages a second (rate limit)", wait))
        elif self._queue is not None:
            self._queue.append((number, route, request))
        elif not self._start_at_once(number, route, request):
            self._queue = deque([(number, route, request)])
            self.context.node.tasks.start(self._work_off_queue(self._queue))

    def _spend(self) -> int:
        """Milliseconds to wait, or 0 if the rate limit allows one more message."""
        if self._allowance is None:
            return 0
        if wait := self._allowance.wait(self._clock()):
            self._cool(_COOLING_SECONDS)
        else:
            self._allowance.spend()
        return wait

    def _cool(self, seconds: float) -> None:
        self._cooling_until = max(self._cooling_until, time.monotonic() + seconds)

    def _decode(self, data: bytes, binary: bool) -> tuple[Message, int]:
        codec = self._socket.codec
        if binary != codec.binary:
            kind = "binary" if codec.binary else "text"
            raise Refusal("bad_request", f"{codec.subprotocol} takes {kind} frames")
        try:
            message = codec.decode(data)
        except ValueError as error:
            raise Refusal("bad_request", str(error)) from None
        number = message.get("id")
        if type(number) is not int or abs(number) >= 2**63:
            raise Refusal("bad_request", "a request needs an integer id")
        return message, number

    def _check(self, message: Message, size: int) -> tuple[Route, requests.Request]:
        depth = self.context.node.limits.frame_depth
        # Each level takes a byte at least, so a short frame needs no look.
        if size > depth and is_deeper_than(depth, message):
            raise Refusal("bad_request", f"a frame is nested {depth} deep at most")
        kind = message.get("type")
        route = ROUTES.get(kind) if isinstance(kind, str) else None
        if route is None:
            raise Refusal("bad_request", "the request's type is missing or unknown")
        try:
            return route, msgspec.convert(message, route.shape)
        except msgspec.ValidationError as error:
            raise Refusal("bad_request", clean_text(str(error)[:200])) from None

    def _start_at_once(self, number: int, route: Route, request: requests.Request) -> bool:
        """Take a request that those behind it need not wait for, and tell whether it was one."""
        context = self.context
        if isinstance(request, actions.Action):
            room = context.rooms.get(request.match)
            if room is None or not room.observer:
                return False
            try:
                command = actions.command(context, request)
            except Refusal as refusal:
                self._refuse(number, refusal)
            else:
                room.submit((command,), partial(self._acted, number, request))
            return True
        if route.searches and self._searches < _SEARCHES_AT_ONCE:
            self._searches += 1
            context.node.tasks.start(self._search(number, route, request))
            return True
        return False

    async def _work_off_queue(self, queue: deque[tuple[int, Route, requests.Request]]) -> None:
        while queue:
            waiting = queue.popleft()
            if not self._start_at_once(*waiting):
                await self._handle(*waiting)
        self._queue = None

    async def _search(self, number: int, route: Route, request: requests.Request) -> None:
        await self._handle(number, route, request)
        self._searches -= 1

    async def _handle(self, number: int, route: Route, request: requests.Request) -> None:
        context = self.context
        try:
            if not context.player and route.needs_hello:
                raise Refusal("forbidden", "say hello first")
            self._reply(
                {"type": "ok", "id": number, **(await route.handle(context, request) or {})}
            )
        except actions.ActionRefused as refusal:
            self._refuse(number, refusal, refusal.position)
        except Refusal as refusal:
            if refusal.code == "not_found":
                context.visitor.wrong_codes.spend()
            self._refuse(number, refusal)
        except StoreError as error:
            context.node.rooms.store_failed(error)
            self._refuse(number, unavailable())
        except Exception as error:
            logger.bug("a request failed", error, type=request.type_name())
            self._refuse(number, Refusal("unavailable", "the server failed on this request"))

    def _acted(
        self, number: int, request: actions.Action, race: Race | None, refusal: Refusal | None
    ) -> None:
        if refusal:
            self._refuse(number, refusal, actions.position(self.context, race))
        else:
            assert race is not None
            self._reply(
                {"type": "ok", "id": number, **actions.receipt(self.context, request, race)}
            )

    def _refuse(self, number: int | None, refusal: Refusal, fields: Message | None = None) -> None:
        error: Message = {"type": "error", "id": number, "code": refusal.code}
        if refusal.code == "rate_limited":
            error["retry_after"] = getattr(refusal, "retry_after", _RETRY_AFTER)
        self._reply({**error, "message": refusal.message, **(fields or {})})

    def _reply(self, message: Message) -> None:
        frame = framed(self._socket.codec, message)
        self.unanswered -= 1
        self._socket.send(frame, urgent=True)
