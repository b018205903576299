"""`skippy serve`. Its flags live with the server, which no other command should have to load."""

import typer

# Hands every argument on unread, `--help` too.
PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}


def serve(context: typer.Context) -> None:
    """Run the race server, with the web client on the same port."""
    from race_server.process.command import main

    raise typer.Exit(main(context.args, "skippy serve"))
