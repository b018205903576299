"""What bare `skippy` opens. A new entry is a flow and a line in `ENTRIES`."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from clients.cli.tui.app import TROUBLE, Flow, SkippyApp
from clients.cli.tui.flows import entering as flows
from clients.cli.tui.match.settings import BOT_LEVELS
from clients.cli.tui.ui.dialogs import Ask, Choose
from clients.cli.tui.ui.look import BAD, QUIET, STRONG, TITLE
from clients.cli.tui.ui.notices import Waiting
from clients.cli.tui.ui.page import Page, key, spread
from clients.cli.tui.ui.widgets import Lines, clickable
from clients.cli.tui.ui.words import count, sentence, shown
from clients.sdk import Link, SkippyError


class Entry(NamedTuple):
    key: str
    label: str
    about: str
    flow: Flow


async def _race_a_bot(app: SkippyApp) -> Flow | None:
    level = await app.push_screen_wait(Choose("How strong a bot?", BOT_LEVELS))
    return partial(flows.race, settings={"bots": [level]}, start=True) if level else None


async def _with_a_link(
    flow: Callable[[SkippyApp, Link], Awaitable[Flow | None]], app: SkippyApp
) -> Flow | None:
    text = await app.push_screen_wait(Ask("The link, or its code"))
    return await flow(app, Link.parse(text, app.session.address)) if text else None


async def _open_races(app: SkippyApp) -> Flow | None:
    await app.display_page(Waiting("Looking for races…"))
    async with app.session.connect() as client:
        races = await client.races()
    if not races:
        raise SkippyError("no public race is open on this server")
    options = [
        (f"{shown(race['host_name'], 20)}: {count(race['total'], 'player')}, {race['phase']}", race)
        for race in races
    ]
    if not (chosen := await app.push_screen_wait(Choose("Public races", options))):
        return None
    link = Link.parse(chosen["match"], app.session.address)
    return partial(flows.watch if chosen["locked"] else flows.join, link=link)


async def _rename(app: SkippyApp) -> None:
    if name := await app.push_screen_wait(Ask("Your name", app.session.identity().name)):
        app.session.name = name


ENTRIES = [
    Entry("r", "Race friends", "get a link to send them", partial(flows.race, settings={})),
    Entry("j", "Join a race", "by link, code or challenge", partial(_with_a_link, flows.join)),
    Entry("b", "Race a bot", "five levels", _race_a_bot),
    Entry("p", "Play alone", "with hints; resumes your last game", flows.play),
    Entry("o", "Open races", "the public ones on this server", _open_races),
    Entry("w", "Watch a race", "live, by its link", partial(_with_a_link, flows.watch)),
    Entry("v", "View a replay", "with the solver's review", partial(_with_a_link, flows.replay)),
    Entry("n", "Change your name", "", _rename),
]


class Menu(Page[int]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(key(entry.key, f"choose({index})") for index, entry in enumerate(ENTRIES)),
        key("down,tab", "move(1)", "move", "↑↓"),
        key("up,shift+tab", "move(-1)"),
        key("enter,space", "open", "open"),
    ]

    def __init__(self, who: str, cursor: int, note: Text) -> None:
        super().__init__()
        self._who, self._cursor, self._note = who, cursor, note

    def heading(self, width: int) -> Text:
        return spread(super().heading(width), Text(shown(self._who, 30), QUIET), width)

    def body(self) -> ComposeResult:
        yield Lines(self._entries)

    def _entries(self, width: int, height: int) -> list[Text]:
        lines = [
            Text("   ♣ ♦  Skippy Race  ♥ ♠", TITLE),
            Text("   One deal, two decks, first home wins.", QUIET),
            Text(),
        ]
        for index, entry in enumerate(ENTRIES):
            here = index == self._cursor
            line = Text.assemble(
                (f"{'▶' if here else ' '}  {entry.key}  ", TITLE),
                (f"{entry.label:<19}", TITLE if here else STRONG),
                (entry.about, QUIET),
                style=clickable(f"choose({index})"),
            )
            lines.append(line)
        top = [Text()] * ((height - len(lines) - 3) // 2)
        indent = Text(" " * ((width - max(line.cell_len for line in lines)) // 2))
        note = self._note.wrap(self.app.console, width, justify="center")
        return [*top, *(indent + line for line in lines), Text(), *note]

    def action_move(self, step: int) -> None:
        self._cursor = (self._cursor + step) % len(ENTRIES)
        self.changed()

    def action_open(self) -> None:
        self.leave(self._cursor)


async def menu(app: SkippyApp) -> None:
    chosen, note = 0, Text()
    while (index := await app.show(Menu(app.session.identity().name, chosen, note))) is not None:
        chosen, app.farewell = index, ""
        try:
            await app.follow(ENTRIES[chosen].flow)
            note = Text(shown(app.farewell), QUIET)
        except TROUBLE as error:
            note = Text(sentence(shown(str(error))), BAD)
