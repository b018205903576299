"""The commands that open screens. Each checks its arguments and picks the flow to run.

The screens are imported inside the commands, so that no other command loads Textual.
"""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from clients.cli.commands.common.matches import is_file, parsed_link, race_in_file
from clients.cli.commands.common.options import (
    Ascii,
    Autoplay,
    Host,
    Keys,
    LinkArgument,
    Name,
    Port,
    Profile,
    Seed,
    Server,
    Share,
    ShareCommand,
    race_setting,
    race_switch,
)
from clients.cli.commands.common.output import WRONG_CALL, fail, one_line
from clients.cli.profile.preferences import remember
from engine.game import CARDS_IN_GAME, NotationError, normalise_seed
from engine.race.settings import MOST_TEAMS

if TYPE_CHECKING:
    from clients.cli.screens.app import Flow
    from clients.cli.screens.session import Session


def menu(
    server: Server = None,
    name: Name = None,
    profile: Profile = None,
    autoplay: Autoplay = True,
    ascii_only: Ascii = False,
    host: Host = None,
    port: Port = None,
    keys: Keys = None,
) -> None:
    """Open the menu."""
    from clients.cli.screens.menu.flows import menu

    _choose_keys(keys)
    run_screens(menu, _session(server, profile, name, autoplay, host, port), ascii_only)


def play(
    seed: Seed = None,
    new: Annotated[bool, typer.Option("--new", help="Start afresh instead of resuming.")] = False,
    autoplay: Autoplay = True,
    ascii_only: Ascii = False,
    server: Server = None,
    profile: Profile = None,
    port: Port = None,
    keys: Keys = None,
) -> None:
    """Play alone, offline. An unfinished game is resumed."""
    from clients.cli.screens.solo import flows as solo

    _choose_keys(keys)
    flow = partial(solo.play, seed=_checked(seed), new=new)
    run_screens(flow, _session(server, profile, None, autoplay, port=port), ascii_only)


def learn(ascii_only: Ascii = False, keys: Keys = None) -> None:
    """Learn the game by playing it, in a minute."""
    from clients.cli.screens.menu.flows import learn

    _choose_keys(keys)
    run_screens(learn, _session(None, None, None), ascii_only)


def race(
    bot: Annotated[
        list[int] | None,
        race_setting(
            "Race a bot of this level at once; repeatable.", min=1, max=5, metavar="LEVEL"
        ),
    ] = None,
    quick: Annotated[bool, race_switch("--quick", "Race whoever else is waiting; ranked.")] = False,
    fewest_moves: Annotated[
        bool, race_switch("--fewest-moves", "The fewest moves win, and time breaks ties.")
    ] = False,
    ranked: Annotated[bool, race_switch("--ranked", "Fixed rules, and ratings move.")] = False,
    daily: Annotated[
        bool, race_switch("--daily", "Play today's deal; one attempt counts.")
    ] = False,
    day: Annotated[
        str | None, race_setting("Race the best of a past daily deal.", metavar="DATE")
    ] = None,
    series: Annotated[
        int | None, race_setting("Play this many deals from one link.", min=2, max=50, metavar="N")
    ] = None,
    seed: Annotated[str | None, race_setting("Your own deal instead of a secret one.")] = None,
    goal: Annotated[
        int | None,
        race_setting(
            "Cards home to finish; 26 or 52 is a sprint.", min=2, max=CARDS_IN_GAME, metavar="N"
        ),
    ] = None,
    time_limit: Annotated[float | None, race_setting("Seconds for the whole race.")] = None,
    grace: Annotated[float | None, race_setting("Seconds left to the others after a win.")] = None,
    countdown: Annotated[float | None, race_setting("Seconds before the start.")] = None,
    undo: Annotated[
        Literal["free", "safe", "off"] | None,
        race_setting("With safe, undo never goes back past a draw."),
    ] = None,
    spectator_delay: Annotated[
        float | None, race_setting("Seconds by which spectators see the race late.")
    ] = None,
    public: Annotated[bool, race_switch("--public", "List it for anyone to join.")] = False,
    server: Server = None,
    name: Name = None,
    profile: Profile = None,
    autoplay: Autoplay = True,
    ascii_only: Ascii = False,
    host: Host = None,
    port: Port = None,
    share: Share = False,
    share_command: ShareCommand = None,
    keys: Keys = None,
    teams: Annotated[
        int | None, race_setting("Race in this many teams.", min=2, max=MOST_TEAMS, metavar="N")
    ] = None,
) -> None:
    """Create a race and show its invite. With no server running, this window hosts it."""
    from clients.cli.screens.club import flows as club
    from clients.cli.screens.joining import flows as joining

    _choose_keys(keys)
    chosen = {
        **{"bots": bot, "seed": _checked(seed), "goal": goal, "undo": undo, "day": day},
        **{"time_limit": time_limit, "grace": grace, "countdown": countdown, "rounds": series},
        **{"spectator_delay": spectator_delay, "public": public or None, "teams": teams},
    }
    chosen["rank_by"] = "moves" if fewest_moves else None
    # A quick race is ranked already.
    chosen["ranked"] = (ranked and not quick) or None
    settings = {field: value for field, value in chosen.items() if value is not None}
    if quick + daily + bool(settings) > 1:
        fail(f"--{'quick' if quick else 'daily'} takes no other choice of race", WRONG_CALL)
    flow: Flow = partial(joining.race, settings=settings, start=bool(bot))
    if quick or daily:
        flow = joining.quick_race if quick else club.play_daily
    session = _session(server, profile, name, autoplay, host, port)
    session.share, session.share_command = share or bool(share_command), share_command
    if session.share and server:
        fail(f"--share hosts the race here, so it can't be on {server}", WRONG_CALL)
    run_screens(flow, session, ascii_only)


def join(
    link: LinkArgument,
    server: Server = None,
    name: Name = None,
    profile: Profile = None,
    autoplay: Autoplay = True,
    ascii_only: Ascii = False,
    host: Host = None,
    port: Port = None,
    share: Share = False,
    share_command: ShareCommand = None,
    keys: Keys = None,
) -> None:
    """Join by any link or code, take your seat back, or take up a challenge."""
    from clients.cli.screens.joining import flows as joining

    _choose_keys(keys)
    session = _session(server, profile, name, autoplay, host, port)
    # It applies only where this window becomes the server, as for a party's bare code.
    session.share, session.share_command = share or bool(share_command), share_command
    run_screens(partial(joining.join, link=parsed_link(link, session.address)), session, ascii_only)


def watch(
    link: LinkArgument,
    server: Server = None,
    name: Name = None,
    profile: Profile = None,
    ascii_only: Ascii = False,
    port: Port = None,
) -> None:
    """Watch a race live."""
    from clients.cli.screens.joining import flows as joining

    session = _session(server, profile, name, port=port)
    run_screens(
        partial(joining.watch, link=parsed_link(link, session.address)), session, ascii_only
    )


def replay(
    match: Annotated[str, typer.Argument(metavar="LINK|FILE", help="A link, a code or a record.")],
    server: Server = None,
    profile: Profile = None,
    autoplay: Autoplay = True,
    ascii_only: Ascii = False,
    port: Port = None,
) -> None:
    """Play a finished match back, review it, or race it."""
    from clients.cli.screens.joining import flows as joining
    from clients.cli.screens.replay.recording import Moment

    if match == "-":
        fail("a replay needs the keyboard: save the record to a file first", WRONG_CALL)
    session = _session(server, profile, None, autoplay, port=port)
    source = race_in_file(match) if is_file(match) else parsed_link(match, session.address)
    flow = partial(joining.replay, source=source, moment=Moment.in_link(match))
    run_screens(flow, session, ascii_only)


def run_screens(flow: "Flow", session: "Session", ascii_only: bool) -> None:
    """Run a flow, and print the line that it leaves behind."""
    from clients.cli.screens.app import run_in_terminal

    app = run_in_terminal(flow, session, ascii_only=ascii_only)
    if app is None:
        fail("this command needs a terminal")
    if app.failure:
        fail(app.failure)
    if app.farewell:
        typer.echo(one_line(app.farewell))
    raise typer.Exit(app.return_code or 0)


def _session(
    server: str | None,
    profile: str | None,
    name: str | None,
    autoplay: bool = True,
    host: str | None = None,
    port: int | None = None,
) -> "Session":
    from clients.cli.screens.session import LOOPBACK, Session
    from race_server.protocol import DEFAULT_PORT

    return Session(server, profile, name, host or LOOPBACK, port or DEFAULT_PORT, autoplay)


def _choose_keys(keys: str | None) -> None:
    if keys:
        remember("keys", keys)


def _checked(seed: str | None) -> str | None:
    try:
        return None if seed is None else normalise_seed(seed)
    except NotationError as error:
        fail(error)
