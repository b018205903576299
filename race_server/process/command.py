"""The flags of `skippy serve` and `python -m race_server`."""

import sys
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Any

import typer

from race_server.process import log_output
from race_server.process.config import Config, StartError, chosen_store, web_address
from race_server.process.running import run_loop, serve_until_stopped
from race_server.process.workers import supervise
from race_server.store.archive.location import checked_location
from race_server.support.limits import Limits

_NETWORK, _STORE, _WEBHOOKS, _TUNING = "Network", "Store", "Webhooks", "Limits and tuning"


def _flag(panel: str, name: str, meaning: str, **options: Any) -> Any:
    variable = "SKIPPY_" + name.partition("/")[0].removeprefix("--").replace("-", "_").upper()
    return typer.Option(name, envvar=variable, help=meaning, rich_help_panel=panel, **options)


app = typer.Typer(
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)


@app.command()
def serve(
    host: Annotated[str, _flag(_NETWORK, "--host", "0.0.0.0 lets your network in.")] = Config.host,
    port: Annotated[
        int, _flag(_NETWORK, "--port", "0 takes a free one.", min=0, max=65535)
    ] = Config.port,
    share: Annotated[
        bool, _flag(_NETWORK, "--share", "Let anyone with a link in, through a cloudflared tunnel.")
    ] = False,
    share_command: Annotated[
        str | None,
        _flag(_NETWORK, "--share-command", "Share through this tunnel to {port}.", metavar="CMD"),
    ] = None,
    public_url: Annotated[
        str | None, _flag(_NETWORK, "--public-url", "The address that players use, behind a proxy.")
    ] = None,
    trusted_proxy: Annotated[
        list[str] | None,
        _flag(_NETWORK, "--trusted-proxy", "Addresses or networks whose X-Forwarded-For is true."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        _flag(_NETWORK, "--allow-origin", "Other sites whose pages may connect; * for any."),
    ] = None,
    data: Annotated[
        Path | None, _flag(_STORE, "--data", "The folder of the SQLite file.", metavar="DIR")
    ] = None,
    redis: Annotated[
        str | None, _flag(_STORE, "--redis", "Use Redis instead of SQLite.", metavar="URL")
    ] = None,
    redis_prefix: Annotated[
        str, _flag(_STORE, "--redis-prefix", "What every key starts with.")
    ] = Config.redis_prefix,
    replicas: Annotated[
        int, _flag(_STORE, "--replicas", "Wait for at least this many Redis replicas.", min=0)
    ] = Config.replicas,
    allow_data_loss: Annotated[
        bool, _flag(_STORE, "--allow-data-loss", "Serve from a Redis that may lose moves.")
    ] = Config.allow_data_loss,
    archive: Annotated[
        str | None,
        _flag(_STORE, "--archive", "Move finished matches to a folder or s3://…", metavar="URL"),
    ] = None,
    archive_after: Annotated[
        float,
        _flag(_STORE, "--archive-after", "How long they stay in the store.", metavar="SECONDS"),
    ] = Config.archive_after,
    retention_days: Annotated[
        float | None,
        _flag(_STORE, "--retention-days", "Delete finished matches after this long; else never."),
    ] = None,
    webhook: Annotated[
        str | None, _flag(_WEBHOOKS, "--webhook", "Post signed events here.", metavar="URL")
    ] = None,
    webhook_secret: Annotated[
        str | None, _flag(_WEBHOOKS, "--webhook-secret", "What signs them.", metavar="whsec_…")
    ] = None,
    discord_webhook: Annotated[
        str | None,
        _flag(_WEBHOOKS, "--discord-webhook", "Tell a channel of public races.", metavar="URL"),
    ] = None,
    workers: Annotated[
        int, _flag(_TUNING, "--workers", "Processes behind the one port.", min=1, max=256)
    ] = 1,
    rate_limit: Annotated[
        int, _flag(_TUNING, "--rate-limit", "Messages a second a connection; 0 for none.", min=0)
    ] = Config.rate_limit,
    limit: Annotated[
        list[str] | None,
        _flag(_TUNING, "--limit", f"Set any of: {', '.join(Limits._fields)}.", metavar="NAME=N"),
    ] = None,
    ready_deals: Annotated[
        int, _flag(_TUNING, "--ready-deals", "Proven deals kept ready.", min=0, max=10_000)
    ] = Config.ready_deals,
    par: Annotated[
        bool, _flag(_TUNING, "--par/--no-par", "Solve each race for par, and prove chosen seeds.")
    ] = Config.par,
    log_format: Annotated[
        log_output.LogFormat,
        _flag(_TUNING, "--log-format", "How the log on standard error is written."),
    ] = "text",
) -> None:
    """Run the race server, with the web client on the same port."""
    if workers > 1 and sys.platform == "win32":
        raise typer.BadParameter("Windows can't share a port between them", param_hint="--workers")
    if retention_days is not None and not 0 < retention_days < 1e6:
        raise typer.BadParameter("it must be above 0", param_hint="--retention-days")
    if not 0 <= archive_after < 1e11:
        raise typer.BadParameter("it must be 0 or more seconds", param_hint="--archive-after")
    try:
        data, redis = chosen_store(data, redis)
        config = Config(
            host=host,
            port=port,
            share=share,
            share_command=share_command,
            data=data,
            redis=redis,
            redis_prefix=redis_prefix,
            replicas=replicas,
            allow_data_loss=allow_data_loss,
            public_url=web_address(public_url) if public_url else None,
            trusted_proxies=[_network(each) for each in _items(trusted_proxy)],
            allowed_origins=[x if x == "*" else web_address(x) for x in _items(allow_origin)],
            rate_limit=rate_limit,
            limits=Limits.parse(limit or ()),
            archive=checked_location(archive) if archive else None,
            archive_after=archive_after,
            retention_days=retention_days,
            ready_deals=ready_deals,
            par=par,
            webhook=webhook,
            webhook_secret=webhook_secret,
            discord_webhook=discord_webhook,
        )
        if config.has_webhooks:
            from race_server.process.webhooks import receivers_of

            receivers_of(config)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    log_output.log_to_stderr(log_format)
    if workers > 1:
        supervise(config, workers, log_format)
    else:
        run_loop(serve_until_stopped(config))


def _items(values: list[str] | None) -> list[str]:
    """A flag can be repeated, or hold a list with commas."""
    return ",".join(values or ()).replace(",", " ").split()


def _network(text: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(text, strict=False)
    except ValueError:
        raise ValueError(f"--trusted-proxy takes 10.0.0.7 or 10.0.0.0/8, not {text!r}") from None


def main(arguments: list[str] | None = None, name: str = "python -m race_server") -> int:
    """Run a command line and give its exit status. Any error is one line."""
    try:
        return app(arguments, prog_name=name, standalone_mode=False) or 0
    except typer.TyperException as error:
        typer.echo(f"skippy: {error.format_message().rstrip('.')} (see {name} --help)", err=True)
        return error.exit_code
    except StartError as error:
        typer.echo(f"skippy: {error}", err=True)
        return 1
