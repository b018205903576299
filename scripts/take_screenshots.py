"""Retakes the screenshots in `docs/images`, by playing on a real server.

After `make web-dev`, run `.venv/bin/python -m scripts.take_screenshots` in the repository's root.
Name a scene, such as `tournament`, to retake only its pictures. It needs Chromium and pngquant.
It leaves out `recognition.png`, which needs a tunnel.
"""

import asyncio
import contextlib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from playwright.async_api import Browser, Page

from clients.cli.screens.ui import input_filter
from clients.sdk import Client, Seat
from engine import Hints
from tests.conformance import WIN
from tests.support.browser import PHONE, Visitor, chromium
from tests.support.docs import DOCS
from tests.support.racing import play_line, start_race
from tests.support.seeding import SeededSecrets
from tests.support.server import SkippingClock, running
from tests.support.terminal import keys_for, terminal

NAMES = ("Ada", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo", "Kit", "Lou")
# The seconds that each player of a race takes for a move, in the order of their seats.
SECONDS_A_MOVE = (2, 3, 5, 4)
DAY = 86_400_000
_SET_TOKEN = "token => localStorage.setItem('skippy.token', JSON.stringify(token))"


@dataclass
class Stage:
    url: str
    clock: SkippingClock
    browser: Browser
    people: list[Client]

    async def play(self, seats: Sequence[Seat], seconds: int | None = None) -> None:
        """Each player follows the hints at their own pace, for so long or until all are done."""
        for seat in seats:
            await seat.until(lambda seat=seat: seat.dealt)
        hints = [Hints() for _ in seats]
        for second in count(1):
            if second == seconds or not any(seat.racing for seat in seats):
                return
            self.clock.skip(1)
            for seat, hint, pace in zip(seats, hints, SECONDS_A_MOVE, strict=False):
                if seat.racing and second % pace == 0:
                    if move := hint.next(seat.board):
                        seat.play(move)
                        await seat.settled()
                    else:
                        await seat.resign()

    async def shoot(self, name: str, person: Client, path: str, shows: str, size: dict) -> None:
        """Save the page at `path` as this person sees it, once it has the text `shows`."""
        visitor = await Visitor.open(self.browser, size, timezone_id="UTC")
        await visitor.become(self.url, person.name)
        await visitor.page.evaluate(_SET_TOKEN, person.token)
        await visitor.go(path)
        await visitor.sees(shows)
        await asyncio.sleep(1)
        await save(visitor.page, name)
        await visitor.page.context.close()


def window(width: int, height: int) -> dict:
    return {"viewport": {"width": width, "height": height}}


async def save(page: Page, name: str) -> None:
    """A palette of 256 colours makes the file about a third as large."""
    file = DOCS / "images" / f"{name}.png"
    command = ["pngquant", "--force", "--strip", "--nofs", "--output", file, "-"]
    await asyncio.to_thread(subprocess.run, command, input=await page.screenshot(), check=True)


async def evening(stage: Stage) -> None:
    ada, bo, cy, dee = family = stage.people[:4]
    seats = await start_race(*family, goal=26)
    party = await ada.parties.follow(seats[0].party)
    await party.set_title("Friday night")
    page = f"party/{seats[0].party}"
    await stage.play(seats)
    await seats[2].say("Too quick for me!")
    await stage.shoot("results", bo, f"m/{seats[0].code}?results", "Rematch", window(1100, 720))

    code = await seats[0].rematch()
    seats = [await person.join(code) for person in family]
    await seats[0].configure(goal=104)
    await seats[0].even_out()
    await seats[0].say("Everyone has a goal of their own now")
    await seats[1].ready()
    await stage.shoot("lobby", cy, page, "I'm ready", PHONE | window(390, 720))
    seats[2] = await cy.join(code)
    await seats[0].start()
    await stage.play(seats, 165)
    await stage.shoot(
        "broadcast", stage.people[-1], f"{page}/overlay?full", "Dee", window(1280, 720)
    )
    await stage.shoot("browser", ada, page, "Undo", window(1280, 680))
    seats[0] = await ada.join(code)
    await stage.play(seats)

    deal = await party.post_deal(stage.clock() + 4 * DAY, goal=26)
    attempt = await dee.join(await (await dee.parties.follow(seats[0].party)).play_deal(deal))
    await attempt.start()
    stage.clock.skip(5)
    await stage.play([attempt])
    await stage.shoot("party", bo, f"{page}?page", "Play the deal", window(1100, 800))


async def tournament(stage: Stage) -> None:
    """Twelve players in heats of four, seen as the second round waits for its players."""
    terms = {"heat_size": 4, "goal": 26, "countdown": 0, "pause": 600}
    cup = await stage.people[0].tournaments.create("Club night", **terms)
    entries = [await person.tournaments.enter(cup.code) for person in stage.people]
    await cup.start()
    heats: dict[str, list[Seat]] = {}
    for person, entry in zip(stage.people, entries, strict=True):
        code = await anext(entry.heats())
        heats.setdefault(code, []).append(await person.join(code))
    await asyncio.gather(*(stage.play(seats) for seats in heats.values()))
    async with Client(stage.url, name="Max") as onlooker:
        await stage.shoot("tournament", onlooker, f"t/{cup.code}", "Round 2", window(1100, 760))


async def in_a_terminal(stage: Stage) -> None:
    # These keys come faster than any hand's, and must not be taken as held.
    input_filter.KEY_REPEAT = input_filter.FIRST_REPEAT = 0
    bo, cy = await start_race(*stage.people[1:3])
    await play_line(bo, WIN[:70])
    await play_line(cy, WIN[:40])
    stage.clock.skip(110)
    async with terminal("join", bo.link, "--name", "Ada", "--no-autoplay", size=(120, 24)) as ada:
        await ada.sees("undo")
        await bo.say("Good luck!")
        for key in keys_for(*WIN[:58]):
            await ada.do(key)
        await ada.sees("58 moves")
        drawing = ada.app.export_screenshot(title="skippy race")
    # The drawing would fetch its font from the internet.
    drawing = re.sub(r"@font-face {.*?}", "", drawing, flags=re.DOTALL)
    page = await stage.browser.new_page(**window(1100, 472))
    await page.set_content(f'<body style="margin: 0; background: #292929">{drawing}')
    await save(page, "terminal")


async def main() -> None:
    SeededSecrets().install(setattr)
    async with contextlib.AsyncExitStack() as stack:
        folder = os.environ["SKIPPY_HOME"] = stack.enter_context(tempfile.TemporaryDirectory())
        clock, enter = SkippingClock(), stack.enter_async_context
        server = await enter(running({"data": Path(folder)}, clock=clock, par=True))
        people = [await enter(Client(server.url, name=name)) for name in NAMES]
        stage = Stage(server.url, clock, await enter(chromium()), people)
        for scene in evening, tournament, in_a_terminal:
            if scene.__name__ in sys.argv or not sys.argv[1:]:
                await scene(stage)


if __name__ == "__main__":
    asyncio.run(main())
