"""Commands that print a server's boards and a player's record."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from clients.cli.commands.club import tables as club_tables
from clients.cli.commands.common.asking import ask_server
from clients.cli.commands.common.options import AsJson, Profile, Server
from clients.cli.commands.common.output import fail
from race_server.protocol.codes import PUNCTUATION

if TYPE_CHECKING:
    from clients.sdk import Client

Answer = TypeVar("Answer")

Page = Annotated[int, typer.Option(min=1, max=10**6, help="Which page to print.")]
Limit = Annotated[int, typer.Option(min=1, max=100, help="Rows on a page.")]
Player = Annotated[
    str | None, typer.Argument(metavar="[PLAYER]", help="A player's id or link; else yourself.")
]


def daily(
    day: Annotated[str | None, typer.Argument(help="A date like 2026-12-25; else today.")] = None,
    archive: Annotated[bool, typer.Option("--archive", help="List the past days.")] = False,
    page: Page = 1,
    limit: Limit = 20,
    as_json: AsJson = False,
    server: Server = None,
    profile: Profile = None,
) -> None:
    """Print the board of the daily deal. Play it with skippy race --daily."""
    paging = (page - 1) * limit, limit
    if archive:
        days = ask_server(server, profile, lambda client: client.club.archive(*paging))
        _print(days, as_json, club_tables.archive)
    else:
        board = ask_server(server, profile, lambda client: client.club.daily(day, *paging))
        _print(board, as_json, club_tables.daily)


def leaderboard(
    page: Page = 1,
    limit: Limit = 20,
    as_json: AsJson = False,
    server: Server = None,
    profile: Profile = None,
) -> None:
    """Print the ratings."""
    board = ask_server(
        server, profile, lambda client: client.club.leaderboard((page - 1) * limit, limit)
    )
    _print(board, as_json, club_tables.leaderboard)


def history(
    player: Player = None,
    page: Page = 1,
    limit: Limit = 20,
    as_json: AsJson = False,
    server: Server = None,
    profile: Profile = None,
) -> None:
    """Print a player's matches, newest first, with the codes of their replays."""
    server, player = _player_on_server(player, server)
    paging = (page - 1) * limit, limit
    past = ask_server(server, profile, lambda client: client.club.history(player, *paging))
    _print(past, as_json, club_tables.history)


def profile(
    player: Player = None,
    rename: Annotated[str | None, typer.Option(metavar="NAME", help="Change your name.")] = None,
    as_json: AsJson = False,
    server: Server = None,
    profile: Profile = None,
) -> None:
    """Print a player's wins, rating, best times and head-to-head scores."""
    server, player = _player_on_server(player, server)
    if rename is not None:
        if player and player.lower() != ask_server(server, profile, _own_id):
            fail("you can rename only yourself: leave the player out")
        ask_server(server, profile, lambda client: client.club.rename(rename))
    found = ask_server(server, profile, lambda client: client.club.profile(player))
    _print(found, as_json, club_tables.profile)


def _player_on_server(player: str | None, server: str | None) -> tuple[str | None, str | None]:
    player = player and player.strip().rstrip(PUNCTUATION)
    if player and "/p/" in player:
        server, _, player = player.rstrip("/").rpartition("/p/")
    return server, player


async def _own_id(client: "Client") -> str:
    return client.player


def _print(answer: Answer, as_json: bool, as_table: Callable[[Answer], None]) -> None:
    from msgspec import to_builtins

    if as_json:
        fields = to_builtins(answer)
        del fields["type"], fields["id"]  # these belong to the frame, not to the answer
        typer.echo(json.dumps(fields))
    else:
        as_table(answer)
