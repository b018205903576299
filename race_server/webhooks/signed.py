"""A receiver of JSON in the Standard Webhooks format."""

import base64
import contextlib
from datetime import UTC, datetime

import msgspec
from standardwebhooks import Webhook

from race_server.support.clock import wall_clock
from race_server.webhooks.events import WebhookEvent
from race_server.webhooks.receiver import Answer, Post, checked_url, seconds_in

_PREFIX = "whsec_"
# The least that the standard allows.
_SHORTEST_KEY = 24


class SignedReceiver:
    """Takes every event. Raises `ValueError` for a bad address or secret."""

    name = "webhook"

    def __init__(self, url: str, secret: str) -> None:
        self.url = checked_url(url, "--webhook")
        self._signer = Webhook(_key_in(secret.strip()))

    def takes(self, event: WebhookEvent) -> bool:
        return True

    def post(self, event: WebhookEvent, link: str | None, now: int) -> Post:
        time = datetime.fromtimestamp(event.at / 1000, UTC)
        data = {**event.data, "url": link}
        body = msgspec.json.encode({"type": event.type, "timestamp": time, "data": data})
        # The receiver compares this with its system clock, which the races' time may differ from.
        sent_at = wall_clock() // 1000
        signature = self._signer.sign(event.id, datetime.fromtimestamp(sent_at, UTC), body.decode())
        headers = {
            "user-agent": "skippy-race",
            "webhook-id": event.id,
            "webhook-timestamp": str(sent_at),
            "webhook-signature": signature,
        }
        return Post(body, headers)

    def pause_after(self, answer: Answer) -> float:
        return seconds_in(answer.headers.get("retry-after")) if answer.status >= 400 else 0


def _key_in(secret: str) -> bytes:
    with contextlib.suppress(ValueError):
        text = secret.removeprefix(_PREFIX).rstrip("=")
        key = base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
        if secret.startswith(_PREFIX) and len(key) >= _SHORTEST_KEY:
            return key
    raise ValueError(
        f"--webhook needs a --webhook-secret: {_PREFIX} and then at least {_SHORTEST_KEY} bytes in "
        f"base64, such as {_PREFIX}$(openssl rand -base64 32)"
    )
