"""The pages of the `skippy` command and of the server's settings, from their help texts."""

import inspect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import typer
from typer.core import TyperArgument, TyperOption

from clients.cli.main import app
from race_server.process import command as serve
from race_server.process.flags import value_name

from .markdown import Page, bounds, link, listed, one_line, table, value

_OPTION_COLUMNS = ["Option", "Variable", "Default", "Meaning"]
_SHARED_OPTIONS = "Shared options"


def commands() -> Page:
    top: Any = typer.main.get_command(app)
    found = dict(_commands_under(top, "skippy"))
    shared = _shared_options(found)
    blocks = [
        *_help(top),
        "`skippy COMMAND --help` gives the same text as this page.",
        table(_OPTION_COLUMNS, map(_option_row, top.params)),
        table(["Command", "Does"], [[link(f"`{x}`"), _help(found[x])[0]] for x in found]),
        "## Links, files and errors",
        inspect.cleandoc(top.epilog),
        f"## {_SHARED_OPTIONS}",
        "Several commands take these. An option wins over its variable.",
        table(_OPTION_COLUMNS, shared),
    ]
    for name, command in found.items():
        blocks += [f"## `{name}`", *_command(name, command, shared)]
    return Page("commands.md", "Commands", "every `skippy` command", "clients/cli", blocks)


def settings() -> Page:
    command: Any = typer.main.get_command(serve.app)
    blocks = ["These are the flags of `skippy serve`.", *_help(command)[1:]]
    for section, options in groupby(command.params, lambda option: option.rich_help_panel):
        rows = [_option_row(option) for option in options]
        blocks += [f"## {section}", table(["Flag", *_OPTION_COLUMNS[1:]], rows)]
    blocks.append("[Limits](limits.md) says what each name of `--limit` counts.")
    lists = "the flags and variables of `skippy serve`"
    return Page("settings.md", "Server settings", lists, "race_server/process/config.py", blocks)


def _commands_under(group: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _commands_under(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def _help(command: Any) -> list[str]:
    return [one_line(each) for each in inspect.cleandoc(command.help).split("\n\n")]


def _shared_options(found: dict[str, Any]) -> list[list[str]]:
    """The rows of the options that have a variable, and are alike in several commands."""
    options = (each for command in found.values() for each in command.params if each.envvar)
    uses = Counter(tuple(_option_row(option)) for option in options)
    return [list(row) for row, count in uses.items() if count > 1]


def _command(name: str, command: Any, shared: list[list[str]]) -> list[str]:
    if name == "skippy serve":
        return [*_help(command), "[Server settings](settings.md) lists its flags."]
    arguments = [each for each in command.params if isinstance(each, TyperArgument)]
    options = [each for each in command.params if isinstance(each, TyperOption)]
    usage = [_name_of(x) if x.required else f"[{_name_of(x)}]" for x in arguments]
    rows = [[f"`{_name_of(each)}`", "", "", each.help or ""] for each in arguments]
    rows += [_option_row(each) for each in options if _option_row(each) not in shared]
    common = [f"`{each.opts[0]}`" for each in options if _option_row(each) in shared]
    noun = "shared options" if len(common) > 1 else "shared option"
    return [
        f"```text\n{' '.join([name, *usage, '[OPTIONS]'])}\n```",
        *_help(command),
        table(["Argument or option" if arguments else "Option", *_OPTION_COLUMNS[1:]], rows),
        f"It takes the {link(_SHARED_OPTIONS, text=noun)} {listed(common)}." if common else "",
    ]


def _name_of(argument: TyperArgument) -> str:
    return (argument.metavar or str(argument.name).upper()).strip("[]")


def _option_row(option: TyperOption) -> list[str]:
    names = [*option.opts, *option.secondary_opts]
    takes = "" if option.is_flag else f" {value_name(option)}"
    if option.is_flag:
        default = f"`{names[0] if option.default else names[-1]}`" if option.secondary_opts else ""
    else:
        default = "" if option.default is None else value(option.default).replace(",", "")
    limits = bounds(option.min, option.max).replace(",", "") if option.min or option.max else ""
    return [
        ", ".join(f"`{name}{takes}`" for name in names),
        f"`{option.envvar}`" if option.envvar else "",
        default,
        (option.help or "").replace("*", "`*`") + (f" It takes {limits}." if limits else ""),
    ]
