"""The read-only HTTP API. Each path is one of the socket's requests, asked as a stranger.

`GET /api/v1/…` gives what the socket would give a stranger. Each path runs that request's own
handler, and the body is its reply as JSON. It needs no token, and the visitor leaves no trace: no
seat, no spectator and no member of a party.

An address counts as one socket. Its requests are answered in turn, at up to `--rate-limit` a
second. A page on another site can read the answers if `--allow-origin` lists it. A whole record is
streamed, and if its log is rewritten meanwhile, the connection closes before the body ends.
"""

import math
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import cache, partial
from http import HTTPStatus
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route
from starlette.types import Send

from engine.refusal import Refusal
from engine.text import clean_text
from race_server.gateway.caller import TooFast
from race_server.gateway.gateway import Gateway
from race_server.gateway.http_callers import HttpCallers
from race_server.gateway.routes import Outcome
from race_server.protocol import normalise_code
from race_server.protocol.replies import Error, RecordPage
from race_server.protocol.requests import Record
from race_server.protocol.results import ResultTable
from race_server.site.openapi import API_PATH, ENDPOINTS, STATUS, Endpoint, openapi_document
from race_server.transport.addresses import Proxies, Visitor
from race_server.transport.responses import revalidated

_JSON = "application/json"


class _CutShort(Exception):
    """A later page was refused, as when a scrub rewrites the log meanwhile."""


class _Stream(StreamingResponse):
    async def stream_response(self, send: Send) -> None:
        """A body that is left unfinished closes the connection, so the client knows of it."""
        with suppress(_CutShort):
            await super().stream_response(send)


class Api:
    """The routes under `/api/v1`. A page on another site can read them if it may use the socket."""

    def __init__(self, proxies: Proxies, gateway: Gateway) -> None:
        self._proxies = proxies
        self._gateway = gateway
        self._callers = HttpCallers(gateway)

    def routes(self) -> list[Route]:
        return [
            Route(f"{API_PATH}/openapi.json", self._describe),
            *(Route(API_PATH + each.path, partial(self._answer, each)) for each in ENDPOINTS),
        ]

    async def _describe(self, request: Request) -> Response:
        return self._shared(request, revalidated(request, _document(), _JSON))

    async def _answer(self, endpoint: Endpoint, request: Request) -> Response:
        query = {
            name: text for name, text in request.query_params.items() if name in endpoint.query
        }
        fields: dict[str, Any] = (
            query | request.path_params | ({"csv": True} if endpoint.file == "text/csv" else {})
        )
        outcome: Outcome
        try:
            asked = msgspec.convert(fields, endpoint.request, strict=False)
        except msgspec.ValidationError as error:
            outcome = Refusal(
                "bad_request", "malformed", "{detail}", detail=clean_text(str(error)[:200])
            )
        else:
            visitor = self._proxies.visitor_of(request)
            outcome = await self._callers.ask(visitor, asked)
            if endpoint.file and isinstance(outcome, RecordPage):
                code = normalise_code(fields["match"])
                pages, headers = self._pages(visitor, code, outcome), _saved_as(code, "jsonl")
                return self._shared(request, _Stream(pages, 200, headers, endpoint.file))
        return self._shared(request, _response(outcome, endpoint))

    async def _pages(self, visitor: Visitor, code: str, first: RecordPage) -> AsyncIterator[str]:
        """A page at a time, so that a slow reader of a long record holds little memory."""
        page: Outcome = first
        while isinstance(page, RecordPage):
            yield page.text
            if page.cursor is None:
                return
            page = await self._callers.ask(visitor, Record(page.cursor, match=code), continues=True)
        raise _CutShort

    def _shared(self, request: Request, response: Response) -> Response:
        origin, host = request.headers.get("Origin"), request.headers.get("Host", "")
        if origin and self._gateway.allows_origin(origin, host):
            response.headers["Access-Control-Allow-Origin"] = origin
        response.headers["Vary"] = "Origin"
        return response


def _response(outcome: Outcome, endpoint: Endpoint) -> Response:
    if isinstance(outcome, Refusal):
        error, headers = Error.of(outcome), {}
        if isinstance(outcome, TooFast):
            error.retry_after = outcome.retry_after
            headers["Retry-After"] = str(math.ceil(outcome.retry_after / 1000))
        status = STATUS.get(error.code, HTTPStatus.SERVICE_UNAVAILABLE)
        return Response(msgspec.json.encode(error), status, headers, _JSON)
    if endpoint.file and isinstance(outcome, ResultTable):
        return Response(outcome.csv, 200, _saved_as(outcome.code, "csv"), endpoint.file)
    return Response(msgspec.json.encode(outcome), media_type=_JSON)


def _saved_as(code: str, ending: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="skippy-{code}.{ending}"'}


@cache
def _document() -> bytes:
    return msgspec.json.encode(openapi_document())
