"""`skippy admin`: moderation. It works on the store, beside any number of running servers."""

import json
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from clients.cli.commands.common.asking import require_consent
from clients.cli.commands.common.options import AsJson
from clients.cli.commands.common.output import WRONG_CALL, fail, one_line
from clients.cli.commands.common.stores import (
    StoreOptions,
    fail_if_lost,
    progress_bar,
    takes_store_options,
)
from clients.cli.commands.common.tables import print_table

if TYPE_CHECKING:
    from race_server.admin.moderation.orders import Moderator
    from race_server.admin.moderation.scrub import Leftovers
    from race_server.admin.salvage import Losses
    from race_server.store import Store

Answer = TypeVar("Answer")
Code = Annotated[str, typer.Argument(metavar="CODE", help="A match's code or link.")]
Player = Annotated[str, typer.Argument(metavar="PLAYER", help="An id, as `players` shows it.")]

_NAMES_SHOWN = 4

app = typer.Typer(help="Moderate a server: end, void, rename, ban and erase.", no_args_is_help=True)


def _read(
    where: StoreOptions,
    work: "Callable[[Store, int], Awaitable[Answer]]",
    *,
    read_only: bool = True,
) -> Answer:
    """`work` gets the store and the time."""
    import asyncio

    from engine.refusal import Refusal
    from race_server.runtime.server_log import SERVER_LOG
    from race_server.store import EMPTY
    from race_server.support.clock import wall_clock

    async def run() -> Answer:
        async with where.opened(read_only=read_only) as store:
            if await store.heads([SERVER_LOG]) == [EMPTY]:
                fail(f"no server has used the {store.description}: give --data or --redis")
            return await work(store, wall_clock())

    try:
        return asyncio.run(run())
    except Refusal as refusal:
        fail(refusal.message)


def _list(
    where: StoreOptions, work: "Callable[[Store, int, Losses], Awaitable[Answer]]"
) -> "tuple[Answer, Losses]":
    from race_server.admin.salvage import Losses

    losses = Losses()
    return _read(where, lambda store, now: work(store, now, losses)), losses


def _order(where: StoreOptions, work: "Callable[[Moderator], Awaitable[Answer]]") -> Answer:
    from race_server.admin.moderation.orders import Moderator
    from race_server.support.clock import wall_clock

    with progress_bar("Working") as progress:
        return _read(
            where, lambda store, _: work(Moderator(store, wall_clock, progress)), read_only=False
        )


def _scrub(
    where: StoreOptions, work: "Callable[[Moderator], Awaitable[Leftovers]]", done: str
) -> None:
    unreadable, not_purged, foreign_files = _order(where, work)
    typer.echo(one_line(done))
    if foreign_files:
        typer.echo(
            "These files in the archive are another store's, and may hold the name. Erase the "
            "player there too, or delete them if that store is gone:"
        )
        typer.echo("\n".join(map(one_line, foreign_files)))
    problems = [f"the erased name is still on the disk: {not_purged}"] if not_purged else []
    if unreadable:
        logs = ", ".join(unreadable)
        problems.append(f"these logs can't be read and were left as they are: {logs}")
    if problems:
        fail("; and ".join(problems))


@app.command()
@takes_store_options
def matches(where: StoreOptions, as_json: AsJson = False) -> None:
    """List every unfinished match, private ones too."""
    from race_server.admin.moderation.overview import unfinished_matches

    races, losses = _list(where, unfinished_matches)
    listed, rows = [], []
    for race in races:
        table, people = race.table, [seat.who for seat in race.seats.values()]
        summary = {"match": table.match, "phase": table.phase, "total": len(people)}
        players = [{"player": x.player, "name": x.name, "kind": x.kind} for x in people]
        more = {"public": table.settings.public, "created_at": table.created_at, "host": table.host}
        listed.append({**summary, **more, "party": table.party, "players": players})
        names = ", ".join(x.name for x in people[:_NAMES_SHOWN]) + ", …" * (
            len(people) > _NAMES_SHOWN
        )
        access = "public" if table.settings.public else "private"
        rows.append((table.match, table.phase, access, _time(table.created_at), len(people), names))
    if as_json:
        typer.echo(json.dumps(listed))
    else:
        _show(
            ("Match", "Phase", "Access", "Created (UTC)", "Seats", "Players"),
            rows,
            "No match is running.",
        )
    fail_if_lost(losses)


@app.command()
@takes_store_options
def players(
    where: StoreOptions,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="A part of a name or an id.")] = "",
    as_json: AsJson = False,
) -> None:
    """Find a player's id by name, and see who is banned."""
    from race_server.admin.moderation.overview import find_players

    found, losses = _list(where, lambda store, now, lost: find_players(store, text, now, lost))
    if as_json:
        typer.echo(json.dumps([each._asdict() for each in found]))
    else:
        rows = [(each.player, each.name, "yes" * each.banned) for each in found]
        _show(("Player", "Name", "Banned"), rows, "No such player is known.")
    fail_if_lost(losses)


@app.command()
@takes_store_options
def log(where: StoreOptions) -> None:
    """List every order that was given, and each player who erased themselves."""
    from race_server.admin.moderation.overview import orders_given

    orders, losses = _list(where, lambda store, _, lost: orders_given(store, lost))
    rows = [
        (_time(x.at), x.by, f"{x.action} {x.subject} {x.name}", "done" if done else "under way")
        for x, done in orders
    ]
    _show(("Time (UTC)", "By", "Order", "State"), rows, "No order has been given.")
    fail_if_lost(losses)


@app.command()
@takes_store_options
def end(where: StoreOptions, code: Code) -> None:
    """End a match or a tournament now."""
    code = _checked_code(code)
    ended = _order(where, lambda by: by.end(code))
    typer.echo(f"Ended {code}." if ended else f"{code} was over already.")


@app.command()
@takes_store_options
def void(where: StoreOptions, code: Code) -> None:
    """Take a finished match off all boards, ratings and tables, for good."""
    code = _checked_code(code)
    _scrub(where, lambda by: by.void(code), f"The match {code} no longer counts.")


@app.command()
@takes_store_options
def rename(
    where: StoreOptions,
    player: Player,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new name.")],
) -> None:
    """Replace a player's name everywhere, in past matches too."""
    _scrub(where, lambda by: by.rename(player, name), f"{player} is now {name}.")


@app.command()
@takes_store_options
def ban(where: StoreOptions, player: Player) -> None:
    """Keep a player and their linked devices from racing and chatting."""
    _order(where, lambda by: by.ban(player))
    typer.echo(f"Banned {player}. Identities are free, so they can come back as a new player.")


@app.command()
@takes_store_options
def unban(where: StoreOptions, player: Player) -> None:
    """Lift a ban."""
    _order(where, lambda by: by.ban(player, banned=False))
    typer.echo(f"{player} is not banned.")


@app.command()
@takes_store_options
def erase(
    where: StoreOptions,
    player: Player,
    yes: Annotated[bool, typer.Option("--yes", help="Do it unasked.")] = False,
) -> None:
    """Remove a player's name, chat and profile from the store and the archive, for good."""
    require_consent(yes, f"Erase the name, chat and profile of {player}?")
    done = f"Erased {player}. Earlier backups and exported records still have the name."
    _scrub(where, lambda by: by.erase(player), done)


def _checked_code(text: str) -> str:
    from clients.sdk import SkippyError
    from clients.sdk.links import code_of

    try:
        return code_of(text)
    except SkippyError as error:
        fail(error, WRONG_CALL)


def _time(at: int) -> str:
    return f"{datetime.fromtimestamp(at / 1000, UTC):%Y-%m-%d %H:%M}"


def _show(titles: Sequence[str], rows: Sequence[Sequence[object]], otherwise: str) -> None:
    if rows:
        print_table(dict.fromkeys(titles, "left"), rows)
    else:
        typer.echo(otherwise)
