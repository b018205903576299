"""The `skippy` command."""

import io
import sys
from typing import Annotated

import typer

from clients.cli.commands import deals, playing, tournament
from clients.cli.commands.arena import command as arena
from clients.cli.commands.club import boards, devices
from clients.cli.commands.common.output import complain
from clients.cli.commands.hosting import admin, serve, tail, transfer
from clients.cli.commands.records import export, results, review, verify
from race_server.process.flags import hide_types_in_help

_CONVENTIONS = """\
A LINK is that of a race, a party, a series, a tournament or a challenge, as
far as the command suits it. A bare code is looked up on --server.

A FILE is UTF-8, or UTF-16 as PowerShell writes it, of up to 256 MB or
SKIPPY_FILE_MEGABYTES. A dash is standard input. Where both are allowed, an
existing file wins over a code of the same name.

An error is one line on standard error. The exit status is then 1, or 2 for a
wrong call."""

app = typer.Typer(
    help="Race friends at Skippy Solitaire on one deal. With no command, opens the menu.",
    epilog=_CONVENTIONS,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)

PLAY, CLUB, DEALS, RECORDS, HOSTING = "Play", "Club", "Deals", "Records", "Host"

app.command(rich_help_panel=PLAY)(playing.race)
app.command(rich_help_panel=PLAY)(playing.join)
app.command(rich_help_panel=PLAY)(playing.play)
app.command(rich_help_panel=PLAY)(playing.learn)
app.command(rich_help_panel=PLAY)(playing.watch)
app.command(rich_help_panel=PLAY)(playing.replay)
app.command(rich_help_panel=PLAY)(playing.menu)
app.add_typer(tournament.app, name="tournament", rich_help_panel=PLAY)
app.command(rich_help_panel=CLUB)(boards.daily)
app.command(rich_help_panel=CLUB)(boards.leaderboard)
app.command(rich_help_panel=CLUB)(boards.history)
app.command(rich_help_panel=CLUB)(boards.profile)
app.command(rich_help_panel=CLUB)(devices.link)
app.command(rich_help_panel=CLUB)(devices.devices)
app.command(rich_help_panel=CLUB)(devices.recovery_key)
app.command(rich_help_panel=CLUB)(devices.erase)
app.command(rich_help_panel=DEALS)(deals.deal)
app.command(rich_help_panel=DEALS)(deals.check)
app.command(rich_help_panel=DEALS)(deals.solve)
app.command(rich_help_panel=DEALS)(arena.arena)
app.command(rich_help_panel=RECORDS)(export.export)
app.command(rich_help_panel=RECORDS)(results.results)
app.command(rich_help_panel=RECORDS)(verify.verify)
app.command(rich_help_panel=RECORDS)(review.review)
app.command(rich_help_panel=HOSTING, context_settings=serve.PASS_ON)(serve.serve)
app.command(rich_help_panel=HOSTING)(tail.tail)
app.command("import", rich_help_panel=HOSTING)(transfer.import_records)
app.command(rich_help_panel=HOSTING)(transfer.backup)
app.command(rich_help_panel=HOSTING)(transfer.restore)
app.command(rich_help_panel=HOSTING)(transfer.rebuild)
app.add_typer(admin.app, name="admin", rich_help_panel=HOSTING)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"skippy {version('skippy-race')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _open_menu(
    context: typer.Context,
    _version: Annotated[
        bool,
        typer.Option("--version", help="Print the version.", callback=_print_version),
    ] = False,
) -> None:
    if context.invoked_subcommand is None:
        # Through the parser, so that the menu's options get their SKIPPY_… variables.
        raise typer.Exit(run(["menu"]))


def run(arguments: list[str] | None = None) -> int:
    """Run a command line and give its exit status."""
    hide_types_in_help()
    try:
        return app(arguments, prog_name="skippy", standalone_mode=False) or 0
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        advice = f" (see {context.command_path} --help)" if context else ""
        complain(error.format_message().rstrip(".") + advice)
        return error.exit_code
    except typer.Abort:
        return 1


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A player's name must not crash a terminal that has no Unicode.
        sys.stdout.reconfigure(errors="replace")
    sys.exit(run())
