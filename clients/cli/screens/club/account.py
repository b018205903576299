"""Changing one's name, and looking after one's devices and recovery key."""

from collections.abc import Awaitable, Callable

from clients.cli.profile.signing_in import (
    DEVICE_LABEL,
    KEY_ADVICE,
    after_unlinking,
    describe,
    left_behind,
)
from clients.cli.screens.app import SkippyApp
from clients.cli.screens.ui.dialogs import Ask, Choose
from clients.cli.screens.ui.notices import Notice, Waiting
from clients.sdk import Client

_CODE_SHOWN = """\
{code}

Enter it on the other device's profile page, or run there: skippy link {code}
It works once, for ten minutes. Whoever enters it becomes you."""


async def rename(app: SkippyApp) -> None:
    if name := await app.push_screen_wait(Ask("Your name", app.session.identity().name)):
        await app.display_page(Waiting("Changing your name…"))
        async with app.session.connect() as client:
            await client.club.rename(name)


async def link_device(app: SkippyApp) -> None:
    if way := await app.push_screen_wait(Choose("Link a device", _WAYS)):
        async with app.session.connect() as client:
            outcome = await way(app, client)
        if outcome:
            await app.show(Notice(outcome))


async def _show_code(_: SkippyApp, client: Client) -> str:
    code = (await client.club.link_code()).code
    return _CODE_SHOWN.format(code=f"{code[:4]}-{code[4:]}")


async def _enter_code(app: SkippyApp, client: Client) -> str | None:
    typed = await app.push_screen_wait(Ask("The other device's code, or a recovery key"))
    warning = typed and await left_behind(client)
    if not typed or (warning and not await app.confirm(f"{warning} Go on?")):
        return None
    return f"On this server you are now {await client.club.link_device(typed, DEVICE_LABEL)}."


async def _unlink(app: SkippyApp, client: Client) -> str | None:
    found = await client.club.devices()
    options = [(describe(each), each) for each in found.devices]
    if not (device := await app.push_screen_wait(Choose("Unlink which device?", options))):
        return None
    outcome = f"becomes {after_unlinking(found)}" if device.current else "can no longer play as you"
    if not await app.confirm(f"{describe(device)}: it {outcome}. Unlink it?"):
        return None
    await client.club.unlink(device.device)
    return f"Unlinked. This device is {client.name}."


async def _make_key(app: SkippyApp, client: Client) -> str | None:
    has_one = (await client.club.devices()).recovery_key_at
    if has_one and not await app.confirm("Your old recovery key stops working. Make a new one?"):
        return None
    return f"{await client.club.recovery_key()}\n\n{KEY_ADVICE}"


_WAYS: list[tuple[str, Callable[[SkippyApp, Client], Awaitable[str | None]]]] = [
    ("Show a code: another device becomes me", _show_code),
    ("Enter a code or key: become that player", _enter_code),
    ("See my devices, or unlink one", _unlink),
    ("Make a recovery key", _make_key),
]
