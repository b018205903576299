"""The options that several commands share."""

from typing import Annotated, Any, Literal

import typer

from race_server.process.config import Config
from race_server.process.flags import settings_of

_YOU, _RACE, _HOSTING = "You", "The race", "Hosting it yourself"

Server = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        envvar="SKIPPY_SERVER",
        help="The server, where no link names it; else the one on this computer.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
LinkArgument = Annotated[str, typer.Argument(help="A race's link, or its code.")]
Seed = Annotated[str | None, typer.Option(help="Any text; the same seed gives the same cards.")]
Name = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        envvar="SKIPPY_NAME",
        help="Your name; it is remembered.",
        rich_help_panel=_YOU,
    ),
]
Profile = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        envvar="SKIPPY_PROFILE",
        help="Another identity, for a second player on this computer.",
        rich_help_panel=_YOU,
    ),
]
Ascii = Annotated[
    bool,
    typer.Option(
        "--ascii",
        envvar="SKIPPY_ASCII",
        help="Draw in ASCII, as is automatic where the terminal is not UTF-8.",
        rich_help_panel=_YOU,
    ),
]
Autoplay = Annotated[
    bool,
    typer.Option(
        envvar="SKIPPY_AUTOPLAY",
        help="Send home the cards that can be of no more use.",
        rich_help_panel=_YOU,
    ),
]
Keys = Annotated[
    Literal["letters", "browser"] | None,
    typer.Option(
        envvar="SKIPPY_KEYS",
        help="The piles' keys: a to p, or as in the browser; it is remembered.",
        rich_help_panel=_YOU,
    ),
]


def _server_flag(field: str, **overrides: Any) -> Any:
    return settings_of(Config)[field].option(rich_help_panel=_HOSTING, **overrides)


Host = Annotated[str | None, _server_flag("host")]
Port = Annotated[
    int | None, _server_flag("port", min=1, help="The port of the server on this computer.")
]
Share = Annotated[bool, _server_flag("share")]
ShareCommand = Annotated[str | None, _server_flag("share_command")]


def race_setting(help: str, **limits: Any) -> Any:
    return typer.Option(help=help, rich_help_panel=_RACE, **limits)


def race_switch(flag: str, help: str) -> Any:
    return typer.Option(flag, help=help, rich_help_panel=_RACE)
