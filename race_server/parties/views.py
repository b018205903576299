"""Turns a party's state into the protocol's structs. Only its members may be given them."""

from collections.abc import Iterable
from copy import copy
from itertools import islice

from engine.party import Party, Person
from engine.party.events import MatchClosed
from engine.party.table import Total, add_up, with_names
from race_server.club.points import team_table
from race_server.protocol.club_replies import SeriesRow
from race_server.protocol.party import Member, PartyState, RecentParty
from race_server.protocol.teams import TeamTable
from race_server.support.latest import keeps_latest

_ROWS_SHOWN = 200
_NAMES_SHOWN = 5


def party_state(party: Party) -> PartyState:
    """A copy, since a reply gets its request's id."""
    return copy(_party_state(party))


def tables(party: Party) -> tuple[list[Total], TeamTable]:
    """The players', under the names that they raced by, and the teams'."""
    return _tables(party.played, party.counted)


@keeps_latest
def _tables(played: tuple[MatchClosed, ...], counted: int) -> tuple[list[Total], TeamTable]:
    scores = [match.scores for match in played[len(played) - counted :]]
    return add_up(scores), team_table(scores)


@keeps_latest
def _party_state(party: Party) -> PartyState:
    totals, teams = tables(party)
    welcome = [(id, x) for id, x in _in_order(party) if x.banned_by is None]
    return PartyState(
        party=party.code,
        title=party.title,
        owner=party.owner,
        cohosts=list(party.hosts[1:]),
        locked=party.locked,
        members=_rows((id, x) for id, x in welcome if x.member),
        guests=_rows((id, x) for id, x in welcome if not x.member and (x.sessions or x.muted)),
        removed=_rows((id, x) for id, x in party.people.items() if x.banned_by is not None),
        match=party.match,
        over=party.closed,
        matches=[played.match for played in party.played],
        counted=party.counted,
        table=[SeriesRow(*row) for row in with_names(party, totals[:_ROWS_SHOWN])],
        rounds=party.founded.rounds,
        series=party.series,
        teams=teams,
    )


def recent(party: Party, viewer: str) -> RecentParty:
    others = [x for id, x in _in_order(party) if id != viewer and party.admission(id) == "member"]
    return RecentParty(
        party=party.code,
        title=party.title,
        names=[person.name for person in others[:_NAMES_SHOWN]],
        members=len(others) + 1,
        connected=sum(bool(person.sessions) for person in others),
        at=party.at,
    )


def _in_order(party: Party) -> list[tuple[str, Person]]:
    """Those who are connected keep the order in which they first came."""

    def rank(entry: tuple[str, Person]) -> tuple[bool, bool, bool, int]:
        player, person = entry
        away = not person.sessions
        return player != party.owner, player not in party.hosts, away, away * -person.seen_at

    return sorted((x for x in party.people.items() if not party.is_overlay(x[0])), key=rank)


def _rows(people: Iterable[tuple[str, Person]]) -> list[Member]:
    shown = islice(people, _ROWS_SHOWN)
    return [Member(id, x.name, bool(x.sessions), x.muted) for id, x in shown]
