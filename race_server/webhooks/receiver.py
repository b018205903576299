"""What the sender needs to know of a kind of receiver."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

import httpx

from race_server.webhooks.events import WebhookEvent


class Post(NamedTuple):
    body: bytes
    headers: Mapping[str, str]


class Answer(NamedTuple):
    """`body` is only the start of it."""

    status: int
    headers: Mapping[str, str]
    body: bytes


class Receiver(Protocol):
    """`name` is its flag, and stands for it in the log and the store, since `url` is a secret."""

    name: str
    url: httpx.URL

    def takes(self, event: WebhookEvent) -> bool: ...

    def post(self, event: WebhookEvent, link: str, now: int) -> Post | None:
        """What to send for an event whose page is at `link`. None if it is too late to."""

    def pause_after(self, answer: Answer) -> float:
        """The seconds for which it is to be sent nothing."""


def checked_url(text: str, flag: str) -> httpx.URL:
    """Raises a `ValueError` that does not repeat the text."""
    try:
        url = httpx.URL(text.strip())
        is_host = url.host and "%" not in url.host
        if url.scheme in ("http", "https") and is_host and 0 < (url.port or 80) < 65536:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise ValueError(f"{flag} takes an address like https://example.org/hook")


def seconds_in(header: str | None) -> float:
    """0 for a header that is missing, or no number."""
    try:
        return max(0, float(header or 0))
    except ValueError:
        return 0
