"""Lists the HTTP API's paths, and describes them in OpenAPI from the protocol's own structs."""

from http import HTTPStatus
from typing import Any, NamedTuple

import msgspec

from race_server.protocol import club_requests, party, requests
from race_server.protocol.base import Reply, Request
from race_server.protocol.challenges import Challenge
from race_server.protocol.replies import Error
from race_server.protocol.results import Results
from race_server.protocol.splits import Splits
from race_server.protocol.tournament import Tournament

API_PATH = "/api/v1"

# Any other refusal is the server's trouble: 503.
STATUS = {
    "bad_request": HTTPStatus.BAD_REQUEST,
    "forbidden": HTTPStatus.FORBIDDEN,
    "not_found": HTTPStatus.NOT_FOUND,
    "wrong_phase": HTTPStatus.CONFLICT,
    "rate_limited": HTTPStatus.TOO_MANY_REQUESTS,
}

Schema = dict[str, Any]


class Endpoint(NamedTuple):
    """A path, and the request behind it. Fields come from the path, and from `query` alone.

    With `file`, the path gives that media type in place of the reply.
    """

    path: str
    request: type[Request[Reply]]
    query: tuple[str, ...] = ()
    file: str | None = None


_PAGE = ("offset", "limit")

# A path with a file's ending comes before the same path without it.
ENDPOINTS = (
    Endpoint("/races", requests.Races),
    Endpoint("/codes/{code}", party.Resolve),
    Endpoint("/matches/{match}", requests.Look),
    Endpoint("/matches/{match}/record.jsonl", requests.Record, file="application/x-ndjson"),
    Endpoint("/matches/{match}/record", requests.Record, ("cursor",)),
    Endpoint("/matches/{match}/review", requests.Review, ("player",)),
    Endpoint("/matches/{match}/result", club_requests.Result),
    Endpoint("/matches/{match}/splits", Splits),
    Endpoint("/matches/{match}/challenge", Challenge, _PAGE),
    Endpoint("/daily", club_requests.Daily, ("day", *_PAGE)),
    Endpoint("/archive", club_requests.Archive, _PAGE),
    Endpoint("/leaderboard", club_requests.Leaderboard, _PAGE),
    Endpoint("/players/{player}", club_requests.Profile),
    Endpoint("/players/{player}/history", club_requests.History, _PAGE),
    Endpoint("/parties/{party}", party.Party),
    Endpoint("/series/{series}", club_requests.Series),
    Endpoint("/tournaments/{tournament}", Tournament),
    Endpoint("/results/{code}.csv", Results, ("series",), "text/csv"),
    Endpoint("/results/{code}", Results, ("series",)),
)


def openapi_document() -> Schema:
    """OpenAPI 3.1. Its server's URL is relative, so it holds under a proxy's sub-path."""
    (error, *replies), components = msgspec.json.schema_components(
        [Error, *(each.request.reply_type() for each in ENDPOINTS)],
        ref_template="#/components/schemas/{name}",
    )
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Skippy Race",
            "version": "1",
            "description": "What the socket would tell a stranger. "
            "A later server may add fields and the values of an enum.",
        },
        "servers": [{"url": "."}],
        "paths": {
            each.path: {"get": _operation(each, reply, error)}
            for each, reply in zip(ENDPOINTS, replies, strict=True)
        },
        "components": {"schemas": components},
    }


def _operation(endpoint: Endpoint, reply: Schema, error: Schema) -> Schema:
    request = endpoint.request
    own = msgspec.json.schema(request)["$defs"][request.__name__]
    parameters = [
        {"name": name, "in": "path" if in_path else "query", "required": in_path, "schema": schema}
        for name, schema in own["properties"].items()
        if (in_path := f"{{{name}}}" in endpoint.path) or name in endpoint.query
    ]
    answer = {endpoint.file: {}} if endpoint.file else {"application/json": {"schema": reply}}
    refusals = ", ".join(f"{status.value} for `{code}`" for code, status in STATUS.items())
    return {
        "operationId": request.type_name() + ("_file" if endpoint.file else ""),
        "summary": own["description"].partition("\n")[0].rstrip("."),
        "parameters": parameters,
        "responses": {
            "200": {"description": "The answer.", "content": answer},
            "default": {
                "description": f"A refusal: {refusals}, else 503.",
                "content": {"application/json": {"schema": error}},
            },
        },
    }
