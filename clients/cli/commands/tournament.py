"""`skippy tournament create`: opens a tournament's sign-up on a running server."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from clients.cli.commands.common.asking import ask_server
from clients.cli.commands.common.options import Profile, Server
from clients.cli.commands.common.output import one_line
from engine.game import CARDS_IN_GAME

if TYPE_CHECKING:
    from clients.sdk import Client

app = typer.Typer(help="Hold a tournament.")


@app.command()
def create(
    title: Annotated[str, typer.Argument(metavar="TITLE", help="Such as 'Club night'.")],
    heat_size: Annotated[int, typer.Option(min=2, help="Players a heat; 2 is a knockout.")] = 4,
    advance: Annotated[
        int | None, typer.Option(min=1, help="How many of a heat go through; else half.")
    ] = None,
    start: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M"],
            metavar="TIME",
            help="Like '2027-01-08 20:00', in your time zone; else you start it.",
        ),
    ] = None,
    goal: Annotated[
        int, typer.Option(min=2, max=CARDS_IN_GAME, help="Cards home to finish a heat.")
    ] = CARDS_IN_GAME,
    time_limit: Annotated[float | None, typer.Option(help="Seconds for a heat.")] = None,
    pause: Annotated[float, typer.Option(help="Seconds that a heat waits for its players.")] = 60,
    server: Server = None,
    profile: Profile = None,
) -> None:
    """Open a sign-up, with you as its organiser, and print its link."""
    from clients.sdk import Link

    starts_at = round(start.timestamp() * 1000) if start else None
    heats = {"heat_size": heat_size, "advance": advance, "starts_at": starts_at, "pause": pause}
    terms = {**heats, "goal": goal, "time_limit": time_limit}

    async def open_sign_up(client: "Client") -> Link:
        given = {name: value for name, value in terms.items() if value is not None}
        code = (await client.tournaments.create(title, **given)).code
        return client.link(code, "tournament")

    typer.echo(one_line(str(ask_server(server, profile, open_sign_up))))
    typer.echo("Send that link. skippy join LINK opens it: e enters you, and s starts.", err=True)
