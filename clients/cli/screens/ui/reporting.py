"""Reporting someone to the server's operator: `%`, and then who and why."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.dialogs import Choose
from clients.cli.screens.ui.page import Page

REPORT_KEY = key("percent_sign", "report", "report", "%")

_REASONS = {"chat": "what they said", "name": "their name", "cheating": "cheating"}


async def ask_to_report(
    page: Page[Any],
    choices: Sequence[tuple[str, str, str]],
    send: Callable[[str, str], Awaitable[None]],
) -> None:
    """Each choice is a name, and the player and the reason that `send` gets."""

    async def report(player: str, reason: str) -> None:
        await send(player, reason)
        page.tell("Reported. Only this server's operator is told.")

    options = [(f"{name}, for {_REASONS[why]}", (player, why)) for name, player, why in choices]
    if options:
        question = Choose("Report to this server's operator", options)
        await page.ask(question, lambda chosen: page.request(report(*chosen)))
    else:
        page.tell("Nobody else is here.")
