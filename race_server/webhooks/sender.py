"""Delivers an outbox's events to its receiver, one at a time, on the node that has claimed it.

One node sends, one event at a time, and another takes over within seven seconds of its death.

- After no answer, a redirect or any status but 2xx, the event is tried again after 1 s, 4 s, 15 s,
  1 min, 5 min, 30 min, 2 h, 6 h and 16 h, and is then given up. A redirect is never followed.
- After `Retry-After` in seconds, nothing is sent for that long, up to an hour. With the status 429,
  that counts as no failure.
- After 410, that event is given up and that address is sent nothing more, even after a restart.
  Later events wait for a new address. Adding `#2` to the old address makes it new.
- An event that is three days old is given up. While 10,000 are waiting, new ones are dropped.
- What ended before webhooks were switched on is not sent. When the address changes, the events
  that are waiting go to the new one.
- Discord is left alone for as long as its 429 and its rate headers say. After 401, 403 or 404, as
  for a deleted webhook, it is sent nothing for an hour.

Posts go straight to the receiver, through no proxy. `SSL_CERT_FILE` names a private certificate
authority. A user and password in the address are sent as basic authentication.
"""

import asyncio
import contextlib
import hashlib
from collections.abc import Callable
from typing import NamedTuple

import httpx

from engine.race.settings import milliseconds
from race_server.runtime.claims import Claim
from race_server.runtime.runtime import Runtime
from race_server.support import logger
from race_server.webhooks.outbox import Delivery, Outbox
from race_server.webhooks.receiver import NoAnswer, Receiver, send

# Milliseconds after which another node takes over from a sender that has died.
_CLAIM_LASTS = 5_000
# Seconds to wait after each failure. The one after the last ends the delivery.
RETRY_WAITS = (1, 4, 15, 60, 300, 1_800, 7_200, 21_600, 57_600)
_LONGEST_PAUSE_SECONDS = 3_600
# The end of the pause of an address that is gone. Every store holds this number exactly.
_NEVER = 10**14
_GONE, _TOO_MANY_REQUESTS = 410, 429


class _Outcome(NamedTuple):
    """Without a `retry_at`, the delivery is done."""

    delivery: Delivery
    retry_at: int | None = None
    paused_until: int | None = None


class WebhookSender:
    """An event leaves the outbox only after its answer, so a crash between sends it again."""

    def __init__(self, receiver: Receiver, outbox: Outbox, runtime: Runtime) -> None:
        self._receiver = receiver
        self._outbox = outbox
        self._runtime = runtime
        self._clock = runtime.clock
        self._claim = Claim(runtime.store, runtime.clock, receiver.name, _CLAIM_LASTS)
        # A pause belongs to the address, so that a corrected one is used at once.
        self._address = hashlib.sha256(str(receiver.url).encode()).hexdigest()
        self._transport = httpx.AsyncHTTPTransport()
        self._unsaved: _Outcome | None = None

    async def run(self, site: Callable[[], str | None]) -> None:
        """Sends until it is cancelled. `site` gives the server's address for links, if known."""

        async def send_due() -> None:
            await self._save_outcome()
            if self._claim.is_held:
                await self._outbox.forget_lapsed()
            while delivery := await self._next():
                self._unsaved = await self._attempt(delivery, site())
                await self._save_outcome()

        try:
            async with self._transport, asyncio.TaskGroup() as group:
                # Apart, so that a slow receiver does not cost this node its claim.
                group.create_task(self._runtime.run_chores([self._claim.take]))
                group.create_task(self._runtime.run_chores([self._outbox.since, send_due]))
        finally:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await self._claim.release()

    async def _next(self) -> Delivery | None:
        if not self._claim.is_held or await self._outbox.is_paused(self._address):
            return None
        delivery = await self._outbox.next_due()
        return delivery if self._claim.is_held else None

    async def _attempt(self, delivery: Delivery, site: str | None) -> _Outcome:
        event, receiver = delivery.event, self._receiver
        post = receiver.post(event, site and site + event.path, self._clock())
        if post is None or self._outbox.has_expired(event):
            return self._give_up(delivery, "too old")
        try:
            answer = await send(self._transport, receiver.url, post)
        except NoAnswer as error:
            return self._failed(delivery, str(error))
        if answer.status // 100 == 2:
            outcome = _Outcome(delivery)
        elif answer.status == _GONE:
            logger.warning("a webhook's address is gone: change it", receiver=receiver.name)
            return self._give_up(delivery, f"HTTP {answer.status}")._replace(paused_until=_NEVER)
        elif answer.status == _TOO_MANY_REQUESTS and receiver.pause_after(answer) > 0:
            # No failure: it keeps its place in the queue, until the pause is over.
            outcome = _Outcome(delivery, event.due)
        else:
            outcome = self._failed(delivery, f"HTTP {answer.status}")
        if (pause := min(receiver.pause_after(answer), _LONGEST_PAUSE_SECONDS)) > 0:
            return outcome._replace(paused_until=self._clock() + milliseconds(pause))
        return outcome

    def _failed(self, delivery: Delivery, reason: str) -> _Outcome:
        if delivery.failures >= len(RETRY_WAITS):
            return self._give_up(delivery, reason)
        self._report("a webhook failed", delivery, reason)
        retry_at = self._clock() + milliseconds(RETRY_WAITS[delivery.failures])
        return _Outcome(delivery._replace(failures=delivery.failures + 1), retry_at)

    def _give_up(self, delivery: Delivery, reason: str) -> _Outcome:
        self._report("a webhook was given up", delivery, reason)
        return _Outcome(delivery)

    def _report(self, message: str, delivery: Delivery, reason: str) -> None:
        self._runtime.metrics.webhook_errors.inc()
        logger.warning(message, receiver=self._receiver.name, id=delivery.event.id, reason=reason)

    async def _save_outcome(self) -> None:
        """Nothing more is sent until this succeeds, so a store that is away causes no repeats."""
        if outcome := self._unsaved:
            if outcome.paused_until:
                await self._outbox.pause(self._address, outcome.paused_until)
            if outcome.retry_at is None:
                await self._outbox.mark_done(outcome.delivery.event)
            else:
                await self._outbox.retry_at(outcome.delivery, outcome.retry_at)
            self._unsaved = None
