"""Commands that keep a player the same on all their devices, or erase that player."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from clients.cli.commands.common.asking import agrees, ask_server, require_consent
from clients.cli.commands.common.options import Profile, Server
from clients.cli.commands.common.output import fail, one_line
from clients.cli.commands.common.tables import print_table

if TYPE_CHECKING:
    from clients.sdk import Client

_ID_SHOWN = 6


def link(
    code: Annotated[
        str | None, typer.Argument(help="A code that the other device shows, or a recovery key.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Leave results behind unasked.")] = False,
    server: Server = None,
    profile: Profile = None,
) -> None:
    """Be the same player on two devices: make a one-time code on one, and give it on the other."""
    from clients.cli.profile.signing_in import DEVICE_LABEL, left_behind

    if code is None:
        made = ask_server(server, profile, lambda client: client.club.link_code()).code
        typer.echo(f"{made[:4]}-{made[4:]}")
        advice = "enter it on the other device's profile page, or give it to skippy link there"
        typer.echo(f"Within ten minutes, {advice}. Whoever does so becomes you.", err=True)
        return
    if warning := ask_server(server, profile, left_behind):
        if yes or not sys.stdin.isatty():
            typer.echo(one_line(warning), err=True)
        elif not agrees(f"{warning} Go on?"):
            raise typer.Abort
    name = ask_server(server, profile, lambda client: client.club.link_device(code, DEVICE_LABEL))
    typer.echo(one_line(f"On that server you are now {name}."))


def devices(
    unlink: Annotated[
        str | None, typer.Option(metavar="ID", help="Stop this device from playing as you.")
    ] = None,
    server: Server = None,
    profile: Profile = None,
) -> None:
    """List the devices that can play as you, or unlink one."""
    from clients.cli.profile.signing_in import after_unlinking, describe

    found = ask_server(server, profile, lambda client: client.club.devices())
    if unlink is None:
        rows = ((each.device[:_ID_SHOWN], describe(each)) for each in found.devices)
        print_table({"ID": "left", "Device": "left"}, rows)
        typer.echo(one_line(f"Unlinked, this one would be {after_unlinking(found)}."))
        if found.recovery_key_at is None:
            typer.echo("You have no recovery key: make one with skippy recovery-key.")
        return
    chosen = [x.device for x in found.devices if unlink.lower() in (x.device, x.device[:_ID_SHOWN])]
    if len(chosen) != 1:
        fail(f"{unlink!r} is not the ID of one of your devices: skippy devices lists them")

    async def unlink_it(client: "Client") -> str:
        await client.club.unlink(chosen[0])
        return client.name

    typer.echo(one_line(f"Unlinked. This device is {ask_server(server, profile, unlink_it)}."))


def recovery_key(server: Server = None, profile: Profile = None) -> None:
    """Make a key that brings your profile back if you lose your devices."""
    from clients.cli.profile.signing_in import KEY_ADVICE

    typer.echo(one_line(ask_server(server, profile, lambda client: client.club.recovery_key())))
    typer.echo(KEY_ADVICE, err=True)


def erase(
    yes: Annotated[bool, typer.Option("--yes", help="Do it unasked.")] = False,
    server: Server = None,
    profile: Profile = None,
) -> None:
    """Erase your name, chat and profile from a server, for good."""
    require_consent(yes, "Erase your name, chat, rating and history on that server?")
    ask_server(server, profile, lambda client: client.club.erase())
    typer.echo("Erased. You are a new player there, and past matches will lose your name shortly.")
