"""Verifies and reviews a record file that is posted over HTTP, and stores nothing of it.

This is how the browser opens a file, so it has no verifier of its own to keep in step.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from http import HTTPStatus

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from engine.refusal import Refusal
from race_server.solving import record_files
from race_server.solving.record_files import Upload
from race_server.solving.worker_process import WorkerProcess
from race_server.support.limits import Limits
from race_server.transport.addresses import Proxies
from race_server.transport.responses import plain

# Each upload is held in memory until the worker has had it.
_UPLOADS, _UPLOADS_AN_ADDRESS = 8, 2
# The connection closes after `hello_seconds`, and the refusal must go out before that.
_SHARE_OF_HELLO_SECONDS = 0.9
_STATUS = {
    "bad_request": HTTPStatus.UNPROCESSABLE_ENTITY,
    "limit": HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    "rate_limited": HTTPStatus.TOO_MANY_REQUESTS,
}


class RecordFiles:
    """Post the bytes of a record file, plain or with `Content-Encoding: gzip`. Nothing is stored.

    - `/record/verify` answers with the record as `skippy export` prints it.
    - `/record/outcome` answers with its `outcome`, and each player's `results` by id.
    - `/record/review` answers with its review, and takes `?player=ID`.

    A refusal is one line of text, or with `Accept: application/json` a sentence with its key.

    | Status | Meaning |
    |---|---|
    | 422 | The file does not verify. The text has the line and the cause. |
    | 413 | It is larger than `record_bytes`, packed or unpacked. |
    | 429 | The node has 8 files in hand, or 2 from this address. |
    | 503 | Sending and reading it took nine tenths of `hello_seconds`. |
    """

    def __init__(self, worker: WorkerProcess, limits: Limits, proxies: Proxies) -> None:
        self._worker = worker
        self._limits = limits
        self._proxies = proxies
        self._in_hand: Counter[bytes] = Counter()

    def routes(self) -> list[Route]:
        return [
            Route("/record/verify", self._verify, methods=["POST"]),
            Route("/record/outcome", self._outcome, methods=["POST"]),
            Route("/record/review", self._review, methods=["POST"]),
        ]

    async def _verify(self, request: Request) -> Response:
        def job(upload: Upload) -> Awaitable[bytes]:
            return self._worker.run(record_files.rewritten, upload)

        return await self._answer(request, job, "application/jsonl")

    async def _outcome(self, request: Request) -> Response:
        def job(upload: Upload) -> Awaitable[bytes]:
            return self._worker.run(record_files.judged, upload)

        return await self._answer(request, job, "application/json")

    async def _review(self, request: Request) -> Response:
        def job(upload: Upload) -> Awaitable[bytes]:
            player = request.query_params.get("player")
            return self._worker.run(record_files.reviewed, upload, player)

        return await self._answer(request, job, "application/json")

    async def _answer(
        self, request: Request, job: Callable[[Upload], Awaitable[bytes]], media_type: str
    ) -> Response:
        # One IPv6 household has a whole /64 to choose from.
        address = self._proxies.visitor_of(request).address.packed[:8]
        if self._in_hand.total() >= _UPLOADS or self._in_hand[address] >= _UPLOADS_AN_ADDRESS:
            return _refused(
                request,
                Refusal(
                    "rate_limited", "records_busy", "the server is reading other files: try again"
                ),
            )
        self._in_hand[address] += 1
        try:
            async with asyncio.timeout(self._limits.hello_seconds * _SHARE_OF_HELLO_SECONDS):
                upload = await _received(request, self._limits.record_bytes)
                return Response(await job(upload), media_type=media_type)
        except Refusal as refusal:
            return _refused(request, refusal)
        except (TimeoutError, ClientDisconnect):
            late = Refusal(
                "unavailable",
                "record_too_slow",
                "this file took too long (limit hello_seconds): use skippy replay FILE",
            )
            return _refused(request, late)
        finally:
            self._in_hand -= Counter([address])


def _refused(request: Request, refusal: Refusal) -> Response:
    """One line of text, or for a client that accepts JSON, a sentence that it can translate."""
    status = _STATUS.get(refusal.code, HTTPStatus.SERVICE_UNAVAILABLE)
    if "application/json" not in request.headers.get("Accept", ""):
        return plain(refusal.message, status)
    sentence = {"key": refusal.key, "values": refusal.values, "text": refusal.message}
    return JSONResponse(sentence, status)


async def _received(request: Request, most_bytes: int) -> Upload:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most_bytes:
            raise record_files.too_large(most_bytes)
    return Upload(bytes(body), request.headers.get("Content-Encoding") == "gzip", most_bytes)
