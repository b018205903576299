"""One HTTP POST to a receiver, bounded in time and in what is read back."""

import asyncio
import contextlib

import httpx

from race_server.webhooks.receiver import Answer, Post

_TIMEOUT_SECONDS = 15
_BODY_BYTES = 4_096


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
