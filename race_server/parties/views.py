"""Turns a party's state into the protocol's structs. Only its members may be given them."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from msgspec.structs import replace

from engine.party import Party, Person, deals, season
from engine.party.events import MatchClosed
from engine.party.news import news
from engine.party.table import Total, add_up, expelled, with_names
from race_server.club.points import PointsTable, points_table
from race_server.parties import deal_views
from race_server.protocol.party import Member, PartyState, RecentParty
from race_server.protocol.seasons import Champion, CurrentSeason, PastSeason, SeasonRow
from race_server.protocol.state import Sentence

_ROWS_SHOWN = 200
_NAMES_SHOWN = 5


def party_state(
    party: Party, may: list[str], may_for: dict[str, list[str]], at_deals: dict[str, list[str]]
) -> PartyState:
    shared = _party_state(party)
    posted = deal_views.for_viewer(party, shared.deals, at_deals)
    return replace(shared, may=may, may_for=may_for, deals=posted)


def overlay_state(party: Party, code: str) -> PartyState:
    """The state as an overlay gets it, without any code that would let a viewer into the party."""
    return replace(_party_state(party), party=code, series=None, past_series=[])


def listed(party: Party) -> list[str]:
    """The ids of the people that the party's state shows."""
    return [row.player for rows in _people_shown(party) for row in rows]


def member_names(party: Party) -> dict[str, str]:
    """The names, by id, of the members that the party's state shows."""
    return {row.player: row.name for row in _people_shown(party)[0]}


def table(party: Party) -> PointsTable:
    """The whole table of the evening, or of the current series."""
    gone = expelled(party)
    totals = _totals(party.played, party.counted, gone)
    names = tuple(row.name for row in with_names(party, totals))
    return _table(party.played, party.counted, gone, party.founded.rounds, names)


@lru_cache(maxsize=1)
def _totals(played: tuple[MatchClosed, ...], counted: int, gone: frozenset[str]) -> list[Total]:
    return add_up([match.scores for match in played[len(played) - counted :]], gone)


@lru_cache(maxsize=1)
def _table(
    played: tuple[MatchClosed, ...],
    counted: int,
    gone: frozenset[str],
    rounds: int | None,
    names: tuple[str, ...],
) -> PointsTable:
    totals = zip(_totals(played, counted, gone), names, strict=True)
    scores = [match.scores for match in played[len(played) - counted :]]
    return points_table([row._replace(name=name) for row, name in totals], scores, rounds)


@lru_cache(maxsize=1)
def _people_shown(party: Party) -> tuple[list[Member], list[Member], list[Member]]:
    """The members, the guests, and those whom a host has removed."""
    welcome = [(id, x) for id, x in _in_order(party) if x.banned_by is None]
    return (
        _rows((id, x) for id, x in welcome if x.member),
        _rows((id, x) for id, x in welcome if not x.member and (x.sessions or x.muted)),
        _rows((id, x) for id, x in party.people.items() if x.banned_by is not None),
    )


@lru_cache(maxsize=1)
def _party_state(party: Party) -> PartyState:
    rows, teams, outcome = table(party)
    members, guests, removed = _people_shown(party)
    return PartyState(
        party=party.code,
        title=party.title,
        owner=party.owner,
        cohosts=list(party.hosts[1:]),
        locked=party.locked,
        members=members,
        guests=guests,
        removed=removed,
        match=party.match,
        over=party.closed,
        matches=[played.match for played in party.played],
        counted=party.counted,
        table=rows[:_ROWS_SHOWN],
        rounds=party.founded.rounds,
        series=party.series,
        past_series=list(party.past_series),
        teams=teams,
        outcome=outcome,
        deals=deal_views.posted_deals(party),
        season=[SeasonRow(*row) for row in _standings(party)[:_ROWS_SHOWN]],
        current_season=_current_season(party),
        past_seasons=_past_seasons(party),
        may=[],
        may_for={},
    )


_season_totals = lru_cache(maxsize=1)(season.totals)


def _standings(party: Party) -> list[season.Standing]:
    return season.placed(party, _season_totals(party.season))


def _current_season(party: Party) -> CurrentSeason:
    now = party.season
    notes = [Sentence.of(note) for note in season.explain(now)]
    return CurrentSeason(now.number, now.began_at, now.evenings, now.deals, notes)


def _past_seasons(party: Party) -> list[PastSeason]:
    """Without champions whom the operator has banned or erased. Nobody inherits their season."""
    found = []
    for number, began_at, ended_at, champions, points in party.past_seasons:
        people = ((player, name, party.person(player)) for player, name in champions)
        shown = [Champion(id, x.name or name) for id, name, x in people if not x.expelled]
        found += [PastSeason(number, began_at, ended_at, shown, points)] * bool(shown)
    return found


def recent(party: Party, viewer: str, now: int) -> RecentParty:
    awaiting = [deal for deal in party.deals if deals.awaits(party, deal, viewer)]
    own = (row.place for row in _standings(party) if row.player == viewer and row.points)
    others = [x for id, x in _in_order(party) if id != viewer and party.ties(id).member]
    return RecentParty(
        party=party.code,
        title=party.title,
        names=[person.name for person in others[:_NAMES_SHOWN]],
        members=len(others) + 1,
        connected=sum(bool(person.sessions) for person in others),
        at=party.at,
        over=party.closed,
        deal_due_at=min((deal.posted.closes_at for deal in awaiting), default=None),
        season_place=next(own, None),
        news=len(news(party, viewer, now)),
    )


def _in_order(party: Party) -> list[tuple[str, Person]]:
    """The hosts, then those connected in order of arrival, then the rest by their last visit."""

    def rank(entry: tuple[str, Person]) -> tuple[bool, bool, bool, int]:
        player, person = entry
        away = not person.sessions
        return player != party.owner, player not in party.hosts, away, away * -person.seen_at

    return sorted((x for x in party.people.items() if not x[1].expelled), key=rank)


def _rows(people: Iterable[tuple[str, Person]]) -> list[Member]:
    shown = islice(people, _ROWS_SHOWN)
    return [Member(id, x.name, bool(x.sessions), x.muted) for id, x in shown]
