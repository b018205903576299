"""The ledger's results as one flat table, for spreadsheets and databases."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.race.scoring.results import results
from race_server.club.entries import Result


class ResultRow(NamedTuple):
    """One player in one match. `docs/data.md` describes the columns."""

    match: str
    at: int
    match_kind: str
    match_goal: int
    ranked: bool
    rank_by: str
    secret_deal: bool
    players: int
    place: int
    player: str
    name: str
    kind: str
    status: str
    ended: str
    time: int | None
    home: int
    moves: int
    goal: int
    penalty: int
    too_fast: bool
    result: str
    team: int | None
    team_place: int | None


def result_rows(result: Result) -> Iterator[ResultRow]:
    """Best first."""
    worths = result.worths()
    told = results({placing.player: earned for placing, earned in worths})
    for placing, earned in worths:
        yield ResultRow(
            match=result.match,
            at=result.at,
            match_kind=result.kind,
            match_goal=result.goal,
            ranked=result.ranked,
            rank_by=result.rank_by,
            # The ledger does not tell a first attempt at the daily deal from practice.
            secret_deal=result.secret_deal and result.kind != "daily",
            players=len(worths),
            place=earned.place,
            player=placing.player,
            name=placing.name,
            kind=placing.kind,
            status=placing.status,
            ended=earned.ended,
            time=placing.time,
            home=placing.home,
            moves=placing.moves,
            goal=placing.goal or result.goal,
            penalty=placing.penalty,
            too_fast=placing.too_fast,
            result=told[placing.player].text,
            team=earned.team.team if earned.team else None,
            team_place=earned.team.place if earned.team else None,
        )
