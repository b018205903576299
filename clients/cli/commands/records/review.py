"""`skippy review`: where a finished race was won and lost."""

import json
import textwrap
from typing import TYPE_CHECKING, Annotated

import typer

from clients.cli.commands.common.matches import load_race
from clients.cli.commands.common.options import AsJson, Server
from clients.cli.commands.common.output import fail, one_line
from clients.cli.commands.common.tables import Columns, minutes, print_table, result
from clients.cli.commands.deals import board_text
from clients.cli.names import labelled_names

if TYPE_CHECKING:
    from engine.race import Race
    from engine.solver import Review
    from engine.solver.coaching import Coaching
    from engine.solver.rescue import Rescue

PACE_COLUMNS = 8
LEAD_CHANGES_SHOWN = 10


def review(
    source: Annotated[
        str, typer.Argument(metavar="LINK|FILE", help="A finished match's link, code or record.")
    ],
    player: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Coach this player, and show the last win."),
    ] = None,
    as_json: AsJson = False,
    server: Server = None,
) -> None:
    """Show each player's score and pace, the move that lost a game, and what cost most.

    It runs the solver on this computer. For up to three players who gave up or
    ran out of stock, it shows the last position from which the solver still
    wins, and that line. With --json it prints the protocol's review.
    """
    from engine import solver

    race = load_race(source, server)
    found = solver.review(race, player=None if player is None else _player_id(race, player))
    if as_json:
        typer.echo(json.dumps(found.to_json()))
        return
    names = labelled_names([seat.who for seat in race.seats.values()])
    found = found._replace(players=tuple(x._replace(name=names[x.player]) for x in found.players))
    par = f"Par is {found.par} moves." if found.par else ""
    typer.echo(one_line(f"Match {race.info.match}, seed {race.info.deal.seed}. {par}".strip()))
    _print_players(race, found)
    _print_splits(found)
    _print_pace(found)
    _print_lead(found)
    for each in found.players:
        if each.coaching:
            _print_coaching(each.name, each.coaching)
        if each.rescue:
            _print_rescue(each.name, each.rescue)


def _player_id(race: "Race", wanted: str) -> str:
    everyone = [seat.who for seat in race.seats.values()]
    matching = [x for x in everyone if wanted == x.player or wanted.casefold() == x.name.casefold()]
    # A name that a person shares with their ghost means the person.
    named = [who.player for who in [x for x in matching if x.kind == "person"] or matching]
    if not named:
        names = ", ".join(who.name for who in everyone[:20]) or "nobody"
        fail(f"{wanted} was not in this race, which had: {names}")
    if len(named) > 1:
        fail(f"several players are called {wanted}: give one of the ids {', '.join(named)}")
    return named[0]


def _print_players(race: "Race", found: "Review") -> None:
    columns: Columns = {
        **{"#": "right", "Player": "left", "Result": "left", "Home": "right", "Moves": "right"},
        **{"Undos": "right", "Wasted": "right", "Score": "right", "Longest pause": "left"},
    }
    standings = race.info.finish.standings if race.info.finish else ()
    print_table(
        columns,
        (
            (
                *(row.place, each.name, result(row), row.home, row.moves),
                *(each.undos, each.wasted, "-" if each.score is None else each.score),
                ", ".join(f"{p.length / 1000:.0f}s at {minutes(p.at)}" for p in each.pauses[:1]),
            )
            for row, each in zip(standings, found.players, strict=True)
        ),
    )


def _print_splits(found: "Review") -> None:
    from engine.race.scoring.standings import SPLIT_MARKS

    marks = SPLIT_MARKS[: max((len(each.splits) for each in found.players), default=0)]
    if marks:
        print_table(
            {"Time to": "left", **{f"{mark} cards": "right" for mark in marks}},
            (
                (each.name, *map(minutes, each.splits), *"-" * (len(marks) - len(each.splits)))
                for each in found.players
            ),
        )


def _print_pace(found: "Review") -> None:
    end = max((each.pace[-1][0] for each in found.players), default=0)
    seconds = -(-end // (1000 * PACE_COLUMNS)) or 1
    marks = range(1000 * seconds, end + 1000 * seconds, 1000 * seconds)
    if not marks:
        return
    print_table(
        {"Cards home at": "left", **{minutes(mark): "right" for mark in marks}},
        ((each.name, *(_home_at(each.pace, mark) for mark in marks)) for each in found.players),
    )


def _home_at(pace: tuple[tuple[int, int], ...], moment: int) -> int:
    return next(home for at, home in reversed(pace) if at <= moment)


def _print_lead(found: "Review") -> None:
    if len(found.players) < 2 or not found.lead_changes:
        return
    names = {each.player: each.name for each in found.players}
    shown = found.lead_changes[-LEAD_CHANGES_SHOWN:]
    print_table(
        {"At": "right", "Took the lead": "left"},
        ((minutes(change.at), names[change.player]) for change in shown),
    )
    if earlier := len(found.lead_changes) - len(shown):
        typer.echo(f"and {earlier} earlier, which --json lists")


def _print_coaching(name: str, coaching: "Coaching") -> None:
    from clients.cli.coaching import in_english, lessons

    typer.echo(f"\n{one_line(name)}, judged by the cards in view:")
    for lesson in lessons(coaching):
        better = f" ({lesson.better[0]})" if lesson.better else ""
        line = f"{minutes(lesson.at):>7}  After action {lesson.n}: {lesson.text}{better}"
        typer.echo(textwrap.fill(line, 79, subsequent_indent=" " * 9, break_on_hyphens=False))
    if coaching.says:
        typer.echo(textwrap.indent(textwrap.fill(in_english(coaching.says), 70), " " * 9))


def _print_rescue(name: str, rescue: "Rescue") -> None:
    from clients.cli.coaching import in_english

    where = f"{name} at {minutes(rescue.at)}, after action {rescue.n}, with the stock in view:"
    typer.echo(f"\n{textwrap.fill(one_line(f'{where} {in_english(rescue.says)}'), 79)}\n")
    typer.echo(board_text(rescue.board))
    line = f"A win from here, in {len(rescue.line)} moves: {', '.join(map(str, rescue.line))}"
    typer.echo(f"\n{textwrap.fill(line, 79, break_on_hyphens=False)}")
