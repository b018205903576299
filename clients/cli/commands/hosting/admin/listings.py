"""The commands that only look."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from clients.cli.commands.common.options import AsJson
from clients.cli.commands.common.output import fail
from clients.cli.commands.common.stores import StoreOptions, fail_if_lost, takes_store_options
from clients.cli.commands.common.tables import print_table, timed, utc
from clients.cli.commands.hosting.admin.common import Player, look_up
from clients.cli.commands.hosting.admin.reports import print_report, quoted, report_as_json
from clients.cli.names import skeleton

if TYPE_CHECKING:
    from race_server.admin.moderation.players import KnownPlayer

_NAMES_SHOWN = 4


@takes_store_options
def matches(where: StoreOptions, as_json: AsJson = False) -> None:
    """List every unfinished match, private ones too."""
    from race_server.admin.moderation.overview import unfinished_matches

    races, losses = look_up(where, unfinished_matches)
    listed, rows = [], []
    for race in races:
        info, people = race.info, [seat.who for seat in race.seats.values()]
        summary = {"match": info.match, "phase": info.phase, "total": len(people)}
        players = [{"player": x.player, "name": x.name, "kind": x.kind} for x in people]
        more = {"public": info.settings.public, "created_at": info.created_at, "host": info.host}
        listed.append({**summary, **more, "party": info.party, "players": players})
        names = ", ".join(x.name for x in people[:_NAMES_SHOWN])
        names += ", …" * (len(people) > _NAMES_SHOWN)
        access = "public" if info.settings.public else "private"
        rows.append((info.match, info.phase, access, utc(info.created_at), len(people), names))
    if as_json:
        typer.echo(json.dumps(listed))
    else:
        titles = "Match", "Phase", "Access", "Created (UTC)", "Seats", "Players"
        _show(titles, rows, "No match is running.")
    fail_if_lost(losses)


@takes_store_options
def players(
    where: StoreOptions,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="A part of a name or an id.")] = "",
    as_json: AsJson = False,
) -> None:
    """Find a player's id by any name that they have had, or one that looks like it."""
    from race_server.admin.moderation.players import known_players

    def is_wanted(name: str) -> bool:
        return text.casefold() in name.casefold() or skeleton(text) in skeleton(name)

    known, losses = look_up(where, known_players)
    found: list[dict[str, Any]] = []
    for player, each in known.items():
        names = [name for name in (each.name, *each.names) if is_wanted(name)]
        if names or text.lower() in player:
            # Under the name that was looked for, which may be an earlier one.
            found.append(_summary(player, each) | {"name": names[0] if names else each.name})
    found.sort(key=lambda row: -(row["last_seen"] or 0))
    if as_json:
        typer.echo(json.dumps(found))
    else:
        titles = "Player", "Name", "Results", "Last seen (UTC)", "Match", "State"
        rows = [
            (
                x["player"],
                x["name"],
                x["results"],
                utc(x["last_seen"]),
                x["last_match"] or "",
                _state(x),
            )
            for x in found
        ]
        _show(titles, rows, "No such player is known.")
    fail_if_lost(losses)


@takes_store_options
def player(where: StoreOptions, player: Player, as_json: AsJson = False) -> None:
    """Show all that is known of one player: names, devices, results, matches and reports."""
    from race_server.admin.moderation.orders import checked_player
    from race_server.admin.moderation.players import known_players

    async def find(*arguments: Any) -> "tuple[str, KnownPlayer | None]":
        id = checked_player(player)
        return id, (await known_players(*arguments)).get(id)

    (id, known), losses = look_up(where, find)
    if known is None:
        fail_if_lost(losses)
        fail(f"the player {id} has no result, seat, chosen name or report in this store")
    details = _details(id, known)
    if as_json:
        typer.echo(json.dumps(details))
    else:
        _print_details(details)
        for report in known.reports:
            print_report(id, report, known.erasure)
    fail_if_lost(losses)


@takes_store_options
def log(where: StoreOptions) -> None:
    """List every order that was given, and each player who erased themselves."""
    from race_server.admin.moderation.overview import orders_given

    orders, losses = look_up(where, lambda store, _, lost: orders_given(store, lost))
    rows = [
        (utc(x.at), x.by, f"{x.action} {x.subject} {x.name}", "done" if done else "under way")
        for x, done in orders
    ]
    _show(("Time (UTC)", "By", "Order", "State"), rows, "No order has been given.")
    fail_if_lost(losses)


def _summary(player: str, known: "KnownPlayer") -> dict[str, Any]:
    return {
        "player": player,
        "name": known.name,
        "names": sorted(known.names, key=known.names.__getitem__),
        "banned": known.banned,
        "erased": known.account.erased,
        "reported": any(report.closed_at is None for report in known.reports),
        "results": len(known.results),
        "last_seen": known.last_seen,
        "last_match": known.last_match,
    }


def _state(summary: dict[str, Any]) -> str:
    return ", ".join(state for state in ("banned", "erased", "reported") if summary[state])


def _details(player: str, known: "KnownPlayer") -> dict[str, Any]:
    from race_server.admin.result_rows import result_rows

    return _summary(player, known) | {
        "devices": [
            {"device": device, "label": label, "linked_at": at}
            for device, (label, at) in known.account.devices.items()
        ],
        "also": known.also,
        "playing": [{"match": x.info.match, "phase": x.info.phase} for x in known.playing],
        "results": [
            row._asdict() | {"void": result.void}
            for result in known.results
            for row in result_rows(result)
            if row.player == player
        ],
        "orders": [{"at": x.at, "action": x.action, "by": x.by} for x in known.orders],
        "reports": [report_as_json(player, report, known.erasure) for report in known.reports],
        "has_reported": sorted(known.reported),
    }


def _print_details(details: dict[str, Any]) -> None:
    def device(row: dict[str, Any]) -> str:
        linked = f" {quoted(row['label'])}, linked {utc(row['linked_at'])}"
        return str(row["device"]) + linked * (row["linked_at"] is not None)

    facts = {
        "Player": [f"{details['player']} {quoted(details['name'])}"],
        "State": [_state(details)],
        "Names": [", ".join(map(quoted, details["names"]))],
        "Last seen": [utc(details["last_seen"])],
        "Devices": list(map(device, details["devices"])),
        "Also": details["also"],
        "Now in": [f"{x['match']} ({x['phase']})" for x in details["playing"]],
        "Orders": [f"{utc(x['at'])} {x['action']}, by the {x['by']}" for x in details["orders"]],
        "Has reported": details["has_reported"],
    }
    for title, lines in facts.items():
        for number, line in enumerate(filter(None, lines)):
            typer.echo(f"{'' if number else title:<14}{line}")
    rows = [
        (
            x["match"],
            utc(x["at"]),
            x["match_kind"],
            f"{x['place']}/{x['players']}",
            f"{x['home']}/{x['goal']}",
            x["moves"],
            x["ended"].replace("_", " ") if x["time"] is None else timed(x["time"], x["penalty"]),
            ", ".join(flag.replace("_", " ") for flag in ("ranked", "too_fast", "void") if x[flag]),
        )
        for x in details["results"]
    ]
    titles = "Match", "Started (UTC)", "Kind", "Place", "Home", "Moves", "Result", "Notes"
    _show(titles, rows, "\nThey have no result.")


def _show(titles: Sequence[str], rows: Sequence[Sequence[object]], otherwise: str) -> None:
    if rows:
        print_table(dict.fromkeys(titles, "left"), rows, for_copying=True)
    else:
        typer.echo(otherwise)
