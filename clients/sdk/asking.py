"""Sending a request as a struct, and getting its reply as one."""

from typing import Any, Protocol

from clients.sdk.frames import Frame, ReplyT, fields_of, read_reply
from race_server.protocol import Request


class Requester(Protocol):
    """What it takes to ask: a client's `request`."""

    async def request(self, type: str, /, **fields: Any) -> Frame: ...


async def ask(client: Requester, request: Request[ReplyT]) -> ReplyT:
    return read_reply(await ask_for_frame(client, request), request)


async def ask_for_frame(client: Requester, request: Request[ReplyT]) -> Frame:
    """Give the reply as it came, with any fields that a newer server adds."""
    return await client.request(request.type_name(), **fields_of(request))
