"""`skippy admin`: moderation. It works on the store, beside any number of running servers."""

import typer

from clients.cli.commands.hosting.admin import listings, orders, reports

app = typer.Typer(
    help="Moderate a server: read reports, look players up, end, void, rename, ban and erase.",
    no_args_is_help=True,
)

for command in (
    *(reports.reports, reports.close),
    *(listings.matches, listings.players, listings.player, listings.log),
    *(orders.end, orders.void, orders.rename, orders.ban, orders.unban, orders.erase),
):
    app.command()(command)
