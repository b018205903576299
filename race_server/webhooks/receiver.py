"""What each kind of receiver gives the sender, and one HTTP POST to it."""

import asyncio
import contextlib
from collections.abc import Mapping
from typing import NamedTuple, Protocol

import httpx

from race_server.webhooks.events import WebhookEvent

_TIMEOUT_SECONDS = 15
_BODY_BYTES = 4_096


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

    def post(self, event: WebhookEvent, link: str | None, now: int) -> Post | None:
        """What to send for an event whose page is at `link`. None if it is too late to."""

    def pause_after(self, answer: Answer) -> float:
        """For how many seconds after this answer the receiver is to be sent nothing."""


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


class NoAnswer(Exception):
    """The message names the kind of failure, and no part of the address."""


async def send(transport: httpx.AsyncHTTPTransport, url: httpx.URL, post: Post) -> Answer:
    """Takes a bare transport, since httpx's client would log the address and keep cookies."""
    headers = {"content-type": "application/json", **post.headers}
    request = httpx.Request("POST", url, headers=headers, content=post.body)
    if url.userinfo:
        request = next(httpx.BasicAuth(url.username, url.password).auth_flow(request))
    try:
        async with (
            asyncio.timeout(_TIMEOUT_SECONDS),
            contextlib.aclosing(await transport.handle_async_request(request)) as response,
        ):
            limited = response.status_code == 429
            body = await anext(response.aiter_raw(_BODY_BYTES), b"") if limited else b""
            return Answer(response.status_code, response.headers, body)
    except TimeoutError:
        raise NoAnswer(f"no answer in {_TIMEOUT_SECONDS} s") from None
    except (httpx.HTTPError, OSError) as error:
        cause: BaseException = error
        while deeper := cause.__cause__ or cause.__context__:
            cause = deeper
        raise NoAnswer(type(cause).__name__) from None
