"""What the menu offers. A new entry is a flow and a line in `_GROUPS`."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from rich.text import Text

from clients.cli.profile.preferences import recall, remember
from clients.cli.screens.app import Flow, SkippyApp
from clients.cli.screens.board.lesson import LessonPage
from clients.cli.screens.club import account
from clients.cli.screens.club import flows as club
from clients.cli.screens.joining import flows as joining
from clients.cli.screens.match.settings import BOT_LEVELS
from clients.cli.screens.menu.page import Entry, Menu
from clients.cli.screens.party import flows as parties
from clients.cli.screens.replay.recording import Moment
from clients.cli.screens.solo import flows as solo
from clients.cli.screens.ui.dialogs import Ask, Choose
from clients.cli.screens.ui.notices import Waiting
from clients.cli.screens.ui.page import EXPECTED_ERRORS
from clients.cli.screens.ui.theme import BAD, GOOD, QUIET
from clients.cli.screens.ui.words import count, sentence, shown
from clients.sdk import Link, SkippyError

_ROUNDS = [(count(rounds, "deal"), rounds) for rounds in (2, 3, 5, 7, 10)]
_BOT_RACES: list[tuple[str, dict[str, Any]]] = [
    *((label, {"bots": [level]}) for label, level in BOT_LEVELS),
    ("Casual, in a sprint to 26 cards", {"bots": [2], "goal": 26}),
]
_ASK_FOR_LINK = "The link, or its code"


async def _race_a_bot(app: SkippyApp) -> Flow | None:
    settings = await app.push_screen_wait(Choose("How strong a bot?", _BOT_RACES))
    return partial(joining.race, settings=settings, start=True) if settings else None


async def _series(app: SkippyApp) -> Flow | None:
    rounds = await app.push_screen_wait(Choose("How long a series?", _ROUNDS))
    return partial(joining.race, settings={"rounds": rounds}) if rounds else None


async def _chosen_deal(app: SkippyApp) -> Flow | None:
    seed = await app.push_screen_wait(Ask("A seed: any text, which always deals the same cards"))
    if not seed:
        return None
    ways: list[tuple[str, Flow]] = [
        ("Race friends on it", partial(joining.race, settings={"seed": seed})),
        ("Play it alone", partial(solo.play, seed=seed)),
    ]
    return await app.push_screen_wait(Choose(shown(seed, 50), ways))


async def _with_a_link(
    flow: Callable[[SkippyApp, Link], Awaitable[Flow | None]], app: SkippyApp
) -> Flow | None:
    text = await app.push_screen_wait(Ask(_ASK_FOR_LINK))
    return await flow(app, Link.parse(text, app.session.address)) if text else None


async def _replay(app: SkippyApp) -> Flow | None:
    if not (text := await app.push_screen_wait(Ask(_ASK_FOR_LINK))):
        return None
    return await joining.replay(app, Link.parse(text, app.session.address), Moment.in_link(text))


async def _my_parties(app: SkippyApp) -> Flow | None:
    await app.display_page(Waiting("Looking for your parties…"))
    if not (recent := await parties.recent_parties(app)):
        raise SkippyError("you have no party yet: r starts one")
    await app.display_page(Waiting())
    link = await app.push_screen_wait(Choose("Back to which party?", recent))
    return partial(joining.join, link=link) if link else None


async def _open_races(app: SkippyApp) -> Flow | None:
    await app.display_page(Waiting("Looking for races…"))
    async with app.session.connect() as client:
        races = await client.races()
    if not races:
        raise SkippyError("no public race is open on this server")
    await app.display_page(Waiting())
    options = [
        (
            f"{shown(race['host_name'] or 'Quick race', 20)}: "
            f"{count(race['total'], 'player')}, {race['phase']}{', ranked' * race['ranked']}",
            Link.parse(race["match"], app.session.address),
        )
        for race in races
    ]
    if not (link := await app.push_screen_wait(Choose("Public races", options))):
        return None
    ways = [("Join it", joining.join), ("Watch it", joining.watch)]
    way = await app.push_screen_wait(Choose(f"Race {link.code}", ways))
    return partial(way, link=link) if way else None


async def learn(app: SkippyApp) -> None:
    """The guided game."""
    await app.show(LessonPage())


async def _choose_keys(app: SkippyApp) -> None:
    sets = [("In order: a to p", "letters"), ("As in the browser: q to i, a to k", "browser")]
    if keys := await app.push_screen_wait(Choose("Which keys play the piles?", sets)):
        remember("keys", keys)


_GROUPS = [
    [
        Entry("r", "Race friends", "get a link to send them", partial(joining.race, settings={})),
        Entry("j", "Join a race", "by link or code", partial(_with_a_link, joining.join)),
        Entry("s", "Start a series", "several deals from one link", _series),
        Entry("c", "Choose the deal", "by its seed", _chosen_deal),
        Entry("e", "My parties", "and tournaments, with no new link", _my_parties),
    ],
    [
        Entry("f", "Quick race", "find whoever else is waiting", joining.quick_race),
        Entry("b", "Race a bot", "five levels, or a short sprint", _race_a_bot),
        Entry("d", "Daily deal", "one for everyone, and the archive", club.daily),
        Entry("p", "Play alone", "with hints; resumes your last game", solo.play),
        Entry("g", "My games", "played alone, finished or not", solo.saved_games),
        Entry("t", "Learn by playing", "a guided game of one minute", learn),
    ],
    [
        Entry("o", "Open races", "the public ones on this server", _open_races),
        Entry("w", "Watch a race", "live, by its link", partial(_with_a_link, joining.watch)),
        Entry("v", "View a replay", "with the solver's review", _replay),
        Entry("l", "Leaderboard", "", club.leaderboard),
        Entry("m", "My profile", "history, rivals, other devices", club.profile),
        Entry("n", "Change my name", "", account.rename),
        Entry("k", "Choose the keys", "a to p, or the browser's", _choose_keys),
    ],
]


async def menu(app: SkippyApp) -> None:
    last, note = _GROUPS[0][0], Text()
    if not recall("lesson"):
        note = Text("First time? Press t, and learn in a minute.", GOOD)
    while chosen := await app.show(Menu(_GROUPS, last, app.session.identity().name, note)):
        last, app.farewell = chosen, ""
        try:
            await app.follow(chosen.flow)
            note = Text(shown(app.farewell), QUIET)
        except EXPECTED_ERRORS as error:
            note = Text(sentence(shown(str(error))), BAD)
