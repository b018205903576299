"""Changing one's name, and being the same player on two devices."""

from clients.cli.tui.app import SkippyApp
from clients.cli.tui.ui.dialogs import Ask, Choose
from clients.cli.tui.ui.notices import Notice, Waiting

_WAYS_TO_LINK = [
    ("Show a code: another device becomes me", "show"),
    ("Enter a code: this one becomes that player", "enter"),
]
_CODE_SHOWN = """\
{code}

Enter it on the other device's profile page, or run there: skippy link {code}
It works once, for ten minutes. Whoever enters it becomes you."""


async def rename(app: SkippyApp) -> None:
    if name := await app.push_screen_wait(Ask("Your name", app.session.identity().name)):
        await app.display_page(Waiting("Changing your name…"))
        async with app.session.connect() as client:
            app.session.remember_name(await client.club.rename(name))


async def link_device(app: SkippyApp) -> None:
    way = await app.push_screen_wait(Choose("Link a device", _WAYS_TO_LINK))
    if way == "show":
        async with app.session.connect() as client:
            code = (await client.club.link_code()).code
        await app.show(Notice(_CODE_SHOWN.format(code=f"{code[:4]}-{code[4:]}")))
    elif way and (typed := await app.push_screen_wait(Ask("The code that the other device shows"))):
        async with app.session.connect() as client:
            app.session.remember_name(await client.club.link_device(typed))
        await app.show(Notice(f"On this server you are now {client.name}."))
