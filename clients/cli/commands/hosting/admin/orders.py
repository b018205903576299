"""The commands that change something."""

from typing import TYPE_CHECKING, Annotated

import typer

from clients.cli.commands.common.asking import require_consent
from clients.cli.commands.common.output import WRONG_CALL, fail, one_line
from clients.cli.commands.common.stores import StoreOptions, takes_store_options
from clients.cli.commands.hosting.admin.common import Player, give_order
from engine.text import clean_text

if TYPE_CHECKING:
    from race_server.admin.moderation.scrub import Leftovers

Code = Annotated[str, typer.Argument(metavar="CODE", help="A match's code or link.")]


@takes_store_options
def end(where: StoreOptions, code: Code) -> None:
    """End a match or a tournament now."""
    code = _checked_code(code)
    ended = give_order(where, lambda by: by.end(code))
    typer.echo(f"Ended {code}." if ended else f"{code} was over already.")


@takes_store_options
def void(where: StoreOptions, code: Code) -> None:
    """Take a finished match off all boards, ratings and tables, for good.

    Later opponents' ratings move too. The match keeps its replay and its own
    standings. A voided daily attempt is still used up, since the player has
    seen the deal. A series races the round again, unless its party has begun
    another series. A tournament's bracket stands, and its owner can have the
    heat raced again.
    """
    code = _checked_code(code)
    _tell(give_order(where, lambda by: by.void(code)), f"The match {code} no longer counts.")


@takes_store_options
def rename(
    where: StoreOptions,
    player: Player,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new name.")],
) -> None:
    """Replace a player's name everywhere, in past matches too.

    Their ghosts are renamed too. Chat and titles stay, and so does the name
    in a report about them. The player can choose another name afterwards.
    """
    leftovers = give_order(where, lambda by: by.rename(player, name))
    _tell(leftovers, f"{player} is now {clean_text(name)}.")


@takes_store_options
def ban(
    where: StoreOptions,
    player: Player,
    void: Annotated[
        bool, typer.Option("--void", help="Also void every match that they raced, for good.")
    ] = False,
) -> None:
    """Keep a player and their linked devices from racing and chatting, and unlist their lobbies.

    They resign the races that they are connected to, and are out of any
    unfinished tournament. They are hidden from the leaderboard, the daily
    boards and challenges until the ban is lifted. They can still watch, read
    and erase themselves. The ban outlasts their erasure, and holds on a
    device that has since been linked to someone else.

    With --void, the command names any race that is still running and exits
    with 1. Run it again after the finish. Lifting a ban restores no result.
    """
    give_order(where, lambda by: by.ban(player))
    typer.echo(f"Banned {player}. Identities are free, so they can come back as a new player.")
    if void:
        voided, running, leftovers = give_order(where, lambda by: by.void_all(player))
        _tell(
            leftovers, f"Voided: {', '.join(voided)}." if voided else "No result was left to void."
        )
        if running:
            fail(f"these are still being raced, so run this again afterwards: {', '.join(running)}")


@takes_store_options
def unban(where: StoreOptions, player: Player) -> None:
    """Lift a ban."""
    give_order(where, lambda by: by.ban(player, banned=False))
    typer.echo(f"{player} is not banned.")


@takes_store_options
def erase(
    where: StoreOptions,
    player: Player,
    yes: Annotated[bool, typer.Option("--yes", help="Do it unasked.")] = False,
) -> None:
    """Remove a player's name, chat and profile from the store and the archive, for good.

    Their name becomes "Erased" and four characters of their id, and each
    chat line becomes "(erased)". Their profile, history, place on the
    leaderboard, recovery key and devices' labels go. So do the titles of
    their tournaments, and those that parties got while they were a host.
    Each device becomes the player that it was before it was linked, or a new
    one. Their id, moves, times and places stay, so records still verify.

    A report about them stays open, without their name, their lines or any
    typed reason. A report by them keeps its evidence.

    If a server is frozen or cut off meanwhile, it repeats the erasure when
    it is back. If it dies in that very second, erase the player again.
    """
    require_consent(yes, f"Erase the name, chat and profile of {player}?")
    done = f"Erased {player}. Earlier backups and exported records still have the name."
    _tell(give_order(where, lambda by: by.erase(player)), done)


def _tell(leftovers: "Leftovers", done: str) -> None:
    unreadable, not_purged, foreign_files = leftovers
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


def _checked_code(text: str) -> str:
    from clients.sdk import SkippyError
    from clients.sdk.links import code_of

    try:
        return code_of(text)
    except SkippyError as error:
        fail(error, WRONG_CALL)
