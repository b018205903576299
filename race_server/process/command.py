"""`skippy serve` and `python -m race_server`. The flags are the fields of `ProcessConfig`."""

import typer

from race_server.process.config import ProcessConfig, StartError
from race_server.process.flags import hide_types_in_help, settings_of, with_flags


def serve(config: ProcessConfig) -> None:
    """Run the race server, with the web client on the same port.

    Each flag has a variable, and the flag wins. Write a list with commas, or
    repeat the flag. A server that can't start prints one line and exits with 1,
    or with 2 for a wrong flag.
    """
    # Imported here so that `--help` and a mistyped flag don't wait for the server to load.
    from race_server.process.log_output import log_to_stderr
    from race_server.process.running import run_loop, serve_until_stopped
    from race_server.process.workers import supervise

    if config.has_webhooks:
        from race_server.process.webhooks import receivers_of

        try:
            receivers_of(config)
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None
    log_to_stderr(config.log_format)
    if config.workers > 1:
        supervise(config)
    else:
        run_loop(serve_until_stopped(config))


app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)
app.command()(with_flags(serve, ProcessConfig, [*settings_of(ProcessConfig).values()]))


def main(arguments: list[str] | None = None, name: str = "python -m race_server") -> int:
    """Run a command line and give its exit status. Any error is one line."""
    hide_types_in_help()
    try:
        return app(arguments, prog_name=name, standalone_mode=False) or 0
    except typer.TyperException as error:
        typer.echo(f"skippy: {error.format_message().rstrip('.')} (see {name} --help)", err=True)
        return error.exit_code
    except StartError as error:
        typer.echo(f"skippy: {error}", err=True)
        return 1
