"""`skippy tournament`: opens a tournament's sign-up on a running server, and changes it."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from clients.cli.commands.common.asking import ask_server
from clients.cli.commands.common.matches import parsed_link
from clients.cli.commands.common.options import Profile, Server
from clients.cli.commands.common.output import WRONG_CALL, fail, one_line
from engine.game import CARDS_IN_GAME

if TYPE_CHECKING:
    from clients.sdk import Client

app = typer.Typer(help="Hold a tournament.")

HeatSize = Annotated[int | None, typer.Option(min=2, help="Players a heat; 2 is a knockout.")]
Advance = Annotated[
    int | None, typer.Option(min=1, help="How many of a heat go through; else half.")
]
Start = Annotated[
    str | None,
    typer.Option(
        metavar="TIME",
        help="Like '2027-01-08 20:00', in your time zone. Without one, you start it.",
    ),
]
Goal = Annotated[
    int | None, typer.Option(min=2, max=CARDS_IN_GAME, help="Cards home to finish a heat.")
]
TimeLimit = Annotated[float | None, typer.Option(help="Seconds for a heat.")]
Pause = Annotated[float | None, typer.Option(help="Seconds that a round waits for its players.")]
Delay = Annotated[
    float | None, typer.Option(help="Seconds by which spectators see the heats late.")
]
Ranked = Annotated[
    bool | None, typer.Option("--ranked/--friendly", help="Ranked heats move ratings.")
]
FewestMoves = Annotated[
    bool | None, typer.Option("--fewest-moves/--fastest", help="How a heat is won.")
]
_RANK_BY = {True: "moves", False: "time", None: None}


@app.command()
def create(
    title: Annotated[str, typer.Argument(metavar="TITLE", help="Such as 'Club night'.")],
    heat_size: HeatSize = 4,
    advance: Advance = None,
    start: Start = None,
    goal: Goal = CARDS_IN_GAME,
    time_limit: TimeLimit = None,
    pause: Pause = 60,
    spectator_delay: Delay = 60,
    ranked: Ranked = False,
    fewest_moves: FewestMoves = False,
    server: Server = None,
    profile: Profile = None,
) -> None:
    """Open a sign-up, with you as its organiser, and print its link."""
    from clients.sdk import Link

    terms = _given(start, heat_size=heat_size, advance=advance, pause=pause, ranked=ranked)
    terms |= _given(goal=goal, time_limit=time_limit, spectator_delay=spectator_delay)
    terms |= _given(rank_by=_RANK_BY[fewest_moves])

    async def open_sign_up(client: "Client") -> Link:
        return client.link((await client.tournaments.create(title, **terms)).code, "tournament")

    typer.echo(one_line(str(ask_server(server, profile, open_sign_up))))
    typer.echo("Send that link. skippy join LINK opens it: e enters you, and s starts.", err=True)


@app.command()
def edit(
    link: Annotated[str, typer.Argument(metavar="LINK", help="Your tournament's link or code.")],
    title: Annotated[str | None, typer.Option(help="A new title.")] = None,
    heat_size: HeatSize = None,
    advance: Advance = None,
    start: Start = None,
    no_start: Annotated[
        bool, typer.Option("--no-start", help="Drop the start time, and start it yourself.")
    ] = False,
    goal: Goal = None,
    time_limit: TimeLimit = None,
    pause: Pause = None,
    spectator_delay: Delay = None,
    ranked: Ranked = None,
    fewest_moves: FewestMoves = None,
    server: Server = None,
    profile: Profile = None,
) -> None:
    """Change the time or the settings of your tournament, before its start."""
    if start and no_start:
        fail("give --start or --no-start, not both", WRONG_CALL)
    terms = _given(start, heat_size=heat_size, advance=advance, pause=pause, ranked=ranked)
    terms |= _given(title=title)
    terms |= _given(goal=goal, time_limit=time_limit, spectator_delay=spectator_delay)
    terms |= _given(rank_by=_RANK_BY[fewest_moves])
    terms |= {"starts_at": None} if no_start else {}
    if not terms:
        fail("say what to change: --help lists the settings", WRONG_CALL)
    target = parsed_link(link, server)

    async def change(client: "Client") -> str:
        tournament = await client.tournaments.follow(target.code)
        await tournament.edit(**terms)
        return (await tournament.refresh()).title

    changed = ask_server(target.server, profile, change)
    typer.echo(one_line(f"Changed {changed}. Its page and its calendar file show the new terms."))


def _given(start: str | None = None, **terms: object) -> dict[str, Any]:
    terms["starts_at"] = None if start is None else _milliseconds(start)
    return {name: value for name, value in terms.items() if value is not None}


def _milliseconds(start: str) -> int:
    try:
        local = datetime.strptime(start.replace("T", " "), "%Y-%m-%d %H:%M").astimezone()
    except (ValueError, OverflowError, OSError):
        fail(f"--start takes a time like '2027-01-08 20:00', not {start!r}", WRONG_CALL)
    return round(local.timestamp() * 1000)
