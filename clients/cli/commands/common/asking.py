"""How a command asks a server as the player, and asks the player for a yes or no."""

import sys
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

import typer

from clients.cli.commands.common.output import WRONG_CALL, fail, one_line

if TYPE_CHECKING:
    from clients.sdk import Client

Answer = TypeVar("Answer")


def ask_server(
    server: str | None, profile: str | None, question: "Callable[[Client], Awaitable[Answer]]"
) -> Answer:
    import asyncio

    from clients.cli.profile.identity import IdentityError
    from clients.cli.profile.signing_in import signed_in
    from clients.sdk import SkippyError
    from clients.sdk.links import LOCAL_SERVER

    async def confirm(text: str) -> bool:
        return agrees(text)

    async def ask() -> Answer:
        person = confirm if sys.stdin.isatty() else None
        async with signed_in(server or LOCAL_SERVER, profile, person, timeout=10) as client:
            return await question(client)

    try:
        return asyncio.run(ask())
    except (SkippyError, IdentityError) as error:
        fail(error)


def agrees(question: str) -> bool:
    return typer.confirm(one_line(question), err=True)


def require_consent(given: bool, question: str) -> None:
    """For what can't be undone. `given` is `--yes`, without which only a person can agree."""
    if not (given or sys.stdin.isatty()):
        fail("this can't be undone: add --yes to go on", WRONG_CALL)
    if not (given or agrees(f"{question} This can't be undone.")):
        raise typer.Abort
