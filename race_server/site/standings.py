"""The standings of a match, a series, a party or a tournament, for every client's download."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import UNSET, UnsetType

from engine.party import Party
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.inputs import checked_code
from race_server.gateway.routes import Routes
from race_server.matches import views as match_views
from race_server.matches.codes import kind_of, no_party, unknown_code
from race_server.matches.lookup import ask_match
from race_server.parties import views as party_views
from race_server.protocol.club_replies import SeriesRow
from race_server.protocol.results import Cell, Results, ResultTable
from race_server.protocol.state import Outcome, Player, Teams
from race_server.protocol.teams import TeamTable
from race_server.site.services import SiteServices
from race_server.support.pacing import take_turn
from race_server.support.spreadsheet import csv_header, csv_rows
from race_server.tournaments import views as tournament_views

routes = Routes[SiteServices]()

_WHO = ("place", "player", "name")
_ROWS_AT_ONCE = 100


class _Table(NamedTuple):
    columns: Sequence[str]
    rows: list[list[Cell]]
    matches: list[str]
    outcome: Outcome | UnsetType = UNSET


@routes.handles(Results, only_reads=True)
async def results(services: SiteServices, caller: Caller, request: Results) -> ResultTable:
    caller.require_few_wrong_codes()
    code = checked_code(request.code)
    kind = await kind_of(services.store, code)
    if kind is None:
        raise unknown_code(code)
    if request.series and kind == "party":
        kind = "series"
    columns, rows, matches, outcome = await _TABLES[kind](services, caller, code)
    reply = ResultTable(code, kind, list(columns), [], matches, outcome=outcome)
    lines = [csv_header(columns)]
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        await take_turn()
        some = rows[start : start + _ROWS_AT_ONCE]
        reply.standings += [dict(zip(columns, row, strict=True)) for row in some]
        lines.append(csv_rows(columns, some) if request.csv else "")
    if request.csv:
        reply.csv = "".join(lines)
    return reply


async def _match(services: SiteServices, caller: Caller, code: str) -> _Table:
    race = await ask_match(services.matches, caller, code)
    if not race.info.finish:
        raise Refusal("wrong_phase", "not_finished", "the race has not finished yet")
    columns = (*_WHO, "kind", "status", "ended", "time", "home", "moves")
    finish = match_views.finished(race, caller.clock())
    standings = finish.standings if race.info.started else []
    table = _Table(columns, _cells(columns, standings), [code], finish.outcome)
    table, added = _with_results(table, standings, finish.teams), ("goal", "penalty")
    settings = race.info.settings
    terms: dict[str, Cell] = {
        "match_kind": race.info.origin.kind,
        "match_goal": settings.goal,
        "ranked": settings.ranked,
    }
    cells = zip(table.rows, _cells(added, standings), strict=True)
    rows = [[*row, *more, *terms.values()] for row, more in cells]
    return table._replace(columns=(*table.columns, *added, *terms), rows=rows)


async def _party(services: SiteServices, caller: Caller, code: str) -> _Table:
    party = await services.party_follower.settle((await _open_party(services, caller, code)).code)
    return _points(*party_views.table(party), [played.match for played in party.played])


async def _series(services: SiteServices, caller: Caller, code: str) -> _Table:
    series = await services.series.table(await _open_party(services, caller, code), code)
    return _points(series.table, series.teams, series.outcome, series.matches)


async def _tournament(services: SiteServices, caller: Caller, code: str) -> _Table:
    columns = (*_WHO, "round")
    state = tournament_views.Views(await services.tournament_follower.settled(code)).common
    matches = [heat.match for heats in state.rounds for heat in heats if heat.match and heat.over]
    cells = zip(_cells(columns, state.standings), state.standings, strict=True)
    rows = [[*row, place.result.text] for row, place in cells]
    return _Table((*columns, "result"), rows, matches, state.outcome or UNSET)


_TABLES = {"match": _match, "party": _party, "series": _series, "tournament": _tournament}


async def _open_party(services: SiteServices, caller: Caller, code: str) -> Party:
    """The party, if it would let the asker in. They do not become a member."""
    party = await services.founder.by_code(code)
    if party is None:
        raise no_party(code)
    if party.ties(caller.player).barred:
        raise Refusal("forbidden", "members_only", "only this party's members can read its results")
    return party


def _points(
    table: Sequence[SeriesRow], teams: TeamTable, outcome: Outcome, matches: list[str]
) -> _Table:
    totals = (*_WHO, "kind", "points", "wins")
    races = (f"race_{n}" for n in range(1, len(table[0].places) + 1)) if table else ()
    rows = [[*cells, *row.places] for cells, row in zip(_cells(totals, table), table, strict=True)]
    return _with_results(_Table((*totals, *races), rows, matches, outcome), table, teams)


def _with_results(
    table: _Table, players: Sequence[Player | SeriesRow], teams: Teams | TeamTable
) -> _Table:
    """Adds the column `result`, and those of the teams if there are any."""
    places: dict[int | None, int] = {each.team: each.place for each in teams or ()}

    def cells(row: Player | SeriesRow) -> list[Cell]:
        result = row.result.text if row.result else None
        return [result, row.team, places.get(row.team)] if teams else [result]

    columns = ("result", "team", "team_place") if teams else ("result",)
    rows = [[*row, *cells(player)] for row, player in zip(table.rows, players, strict=True)]
    return table._replace(columns=(*table.columns, *columns), rows=rows)


def _cells(columns: Sequence[str], rows: Iterable[object]) -> list[list[Cell]]:
    return [[getattr(row, column) for column in columns] for row in rows]
