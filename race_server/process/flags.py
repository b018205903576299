"""Makes command-line flags, their `SKIPPY_…` variables and their help from a dataclass's fields."""

import dataclasses
import inspect
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache, wraps
from typing import Annotated, Any, NamedTuple, get_args

import typer
from typer.core import TyperArgument, TyperOption


@dataclasses.dataclass(frozen=True)
class Flag:
    """Marks a field as a setting, as in `port: Annotated[int, Flag("Network", "…")] = 8420`."""

    section: str
    help: str
    # The flag's name, if it is not the field's.
    name: str = ""
    metavar: str | None = None
    min: int | None = None
    max: int | None = None
    # Checks what the user gave and returns the field's value. Raises `ValueError`.
    parse: Callable[[Any], Any] | None = None
    # The flag can be repeated or hold commas, and `parse` is given the list of items.
    many: bool = False
    # The flag of a setting that can't be given together with this one.
    excludes: str = ""


class Setting(NamedTuple):
    """A flag as the user sees it. `type` and `default` are those of the value before `parse`."""

    field: str
    name: str
    type: Any
    default: Any
    flag: Flag

    @property
    def variable(self) -> str:
        return "SKIPPY_" + self.name.removeprefix("--").replace("-", "_").upper()

    def option(self, **overrides: Any) -> Any:
        flag = self.flag
        names = f"{self.name}/--no{self.name[1:]}" if self.default is True else self.name
        details: dict[str, Any] = {
            "envvar": self.variable,
            "help": flag.help,
            "rich_help_panel": flag.section,
            "metavar": flag.metavar,
            "min": flag.min,
            "max": flag.max,
        }
        return typer.Option(names, **details | overrides)


@cache
def settings_of(config: type) -> Mapping[str, Setting]:
    """The fields of a dataclass that have a `Flag`, by field name and in order."""
    settings = {}
    for field in dataclasses.fields(config):
        match get_args(field.type):
            case (kind, Flag() as flag):
                name = flag.name or "--" + field.name.replace("_", "-")
                kind, default = (list[str] | None, None) if flag.many else (kind, field.default)
                settings[field.name] = Setting(field.name, name, kind, default, flag)
    return settings


def with_flags(
    command: Callable[..., None], build: Callable[..., object], settings: list[Setting]
) -> Callable[..., None]:
    """Add flags to a Typer command. Its first argument becomes `build(**their_values)`."""
    parameter = inspect.Parameter
    _, *own = inspect.signature(command).parameters.values()
    added = [
        parameter(
            each.field,
            parameter.KEYWORD_ONLY,
            default=each.default,
            annotation=Annotated[each.type, each.option()],
        )
        for each in settings
    ]
    parameters = [*own, *added, parameter("_", parameter.KEYWORD_ONLY, annotation=typer.Context)]

    @wraps(command)
    def run(_: typer.Context, **arguments: Any) -> None:
        given = {each.field: arguments.pop(each.field) for each in settings}
        command(build(**_checked(_, settings, given)), **arguments)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def value_name(option: TyperOption) -> str:
    """What stands for an option's value in help, as `N` does in `--port N`. A switch has none."""
    kind = option.type_descriptor.annotation
    if option.is_flag:
        return ""
    if option.metavar:
        return option.metavar
    if choices := [each for each in get_args(kind) if isinstance(each, str)]:
        return "|".join(choices)
    if isinstance(kind, type) and issubclass(kind, Enum):
        return "|".join(each.value for each in kind)
    return "N" if kind in (int, float) else "TEXT"


def hide_types_in_help() -> None:
    """Typer has no setting for this, and would show Python's types, such as `<bool>`."""
    TyperOption.display_type_rich = lambda self, ctx: value_name(self)  # type: ignore[method-assign]
    TyperArgument.display_type_rich = lambda self, ctx: None  # type: ignore[method-assign]


def _checked(
    context: typer.Context, settings: list[Setting], given: Mapping[str, Any]
) -> dict[str, Any]:
    """The fields' values. An error names the flag or the variable, whichever the user set."""

    def is_variable(setting: Setting) -> bool:
        source = context.get_parameter_source(setting.field)
        return source is not None and source.name == "ENVIRONMENT"

    def label(setting: Setting) -> str:
        return setting.variable if is_variable(setting) else setting.name

    # An empty text leaves an optional setting unset.
    chosen = {
        each.name: each
        for each in settings
        if each.default is not None or given[each.field] not in (None, "")
    }
    for one in list(chosen.values()):
        if other := chosen.get(one.flag.excludes):
            if is_variable(one) == is_variable(other):
                raise typer.BadParameter(f"give {label(other)} or {label(one)}, not both")
            del chosen[one.name if is_variable(one) else other.name]
    values = {}
    for setting in chosen.values():
        value, flag = given[setting.field], setting.flag
        if flag.many:
            value = ",".join(value).replace(",", " ").split()
        try:
            values[setting.field] = flag.parse(value) if flag.parse else value
        except ValueError as error:
            raise typer.BadParameter(str(error), param_hint=label(setting)) from None
    return values
