"""Gives a party to what was stored without one: older matches and series, and kept games."""

from collections.abc import Iterator
from dataclasses import replace

from engine.party import Party, fold
from engine.party import events as ev
from engine.party.table import scores
from engine.race import Race
from race_server.club.indexes import Indexes
from race_server.club.points import scores_of
from race_server.club.series import Series, rounds_projected
from race_server.matches import specs
from race_server.matches.match_type import Matches


def party_to_be(race: Race) -> Party | None:
    """The party that adoption would give a match, without a code. None if it can never have one."""
    if race.info.policy.solo or race.info.policy.is_heat:
        return None
    founded = ev.Founded(race.at, "", "", *owner_of(race), None, None)
    return fold([founded, *match_events(race, race.at)])


def owner_of(race: Race) -> tuple[str, str]:
    """The owner's id and name. An imported match has no owner, as its host may be unknown."""
    owner = "" if race.info.imported else race.info.host
    seat = race.seat_of(owner)
    return owner, seat.who.name if seat else ""


def match_events(race: Race, at: int) -> Iterator[ev.Event]:
    """The events that bring a match into a new party. A finished match scores no points there."""
    info = race.info
    yield from _people_of(race, info.host, at)
    yield ev.MatchOpened(at, info.match, None, info.settings, specs.bot_levels(race))
    if info.finish:
        yield ev.MatchClosed(at, info.match, ())


def _people_of(race: Race, owner: str, at: int) -> Iterator[ev.Event]:
    """The events that carry a match's players, bans and lock into a new party."""
    info = race.info
    for seat in race.seats.values():
        if seat.who.script is None:
            player = seat.who.player
            member = not info.ever_public or player in (owner, info.creator)
            yield ev.Arrived(at, player, seat.who.name, member, seated=True, session=None)
    # The ids of bots and ghosts have a hyphen, and are used in one match only.
    for player in sorted(info.banned - {owner}):
        if "-" not in player:
            yield ev.Banned(at, player, owner)
    yield ev.Locked(at, info.locked)


async def series_events(
    series: Series, matches: Matches, indexes: Indexes, at: int
) -> list[ev.Event]:
    """The log of the party that takes over a series of format 1."""
    terms, code = series.terms, series.code
    results = {x.match: scores_of(x) for x in await rounds_projected(indexes, code)}
    events: list[ev.Event] = [ev.Founded(at, code, code, terms.host, "", None, terms.rounds)]
    members = {terms.host}
    for match in series.matches:
        race = await matches.find_readable(match)
        if race is None or race.info.origin.ref != code:
            events.append(ev.MatchOpened(at, match, code, terms.settings, terms.bots))
            events.append(ev.MatchClosed(at, match, results.get(match, ())))
            continue
        careers = await indexes.careers(list(race.info.seat_numbers))
        for event in _people_of(race, terms.host, at):
            if isinstance(event, ev.Arrived):
                members |= {event.player} if event.member else set()
                name = careers[event.player].name or event.name
                events.append(replace(event, name=name, member=event.player in members))
            elif match == series.matches[-1]:
                events.append(event)
        events.append(ev.MatchOpened(at, match, code, race.info.settings, specs.bot_levels(race)))
        if race.info.finish:
            events.append(ev.MatchClosed(at, match, scores(race)))
    return events
