"""The ledger's results as one flat table, for spreadsheets and databases."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.race.scoring.results import results
from race_server.club.entries import Result


class ResultRow(NamedTuple):
    """A row of `skippy results --all`: one player in one match."""

    # The match's code.
    match: str
    # Its start, in milliseconds since the epoch.
    at: int
    # Its kind, as in the table of moves.
    match_kind: str
    # Its goal, before any handicap.
    match_goal: int
    # `true` or `false`.
    ranked: bool
    # `time` or `moves`.
    rank_by: str
    # Whether the server picked a new deal for it: not a chosen seed, a ghost race or the daily
    # deal.
    secret_deal: bool
    # How many raced.
    players: int
    # The player's place, from 1.
    place: int
    # The player's id.
    player: str
    # The player's name.
    name: str
    # `person`, `bot` or `ghost`.
    kind: str
    # `finished`, `resigned` or `timed_out`.
    status: str
    # Like `status`, but it also tells `stopped` and `removed` apart.
    ended: str
    # Milliseconds to the goal, without the penalty. Empty if the goal was not reached.
    time: int | None
    # Cards home at the end.
    home: int
    # Card moves and draws, undone ones included.
    moves: int
    # The player's own goal.
    goal: int
    # The milliseconds added for wasted moves.
    penalty: int
    # Whether the time is too fast for a person.
    too_fast: bool
    # What the race means for the player, in English.
    result: str
    # The player's team, if there were teams.
    team: int | None
    # That team's place.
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
