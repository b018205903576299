"""Gives a party to matches that have none: the first release's, a quick race, a kept game."""

from collections.abc import Iterator

from engine.party import events as ev
from engine.party.table import scores
from engine.race import Race
from race_server.club.entries import Result
from race_server.club.series import Series, rounds_projected
from race_server.modes import specs
from race_server.modes.node import Node


def people_of(race: Race, owner: str, at: int) -> Iterator[ev.Event]:
    """The events that carry a match's players, bans and lock into a new party."""
    table = race.table
    for seat in race.seats.values():
        if seat.who.script is None:
            player = seat.who.player
            member = not table.ever_public or player in (owner, table.creator)
            yield ev.Arrived(at, player, seat.who.name, member, seated=True, session=None)
    # The ids of bots and ghosts have a hyphen, and are used in one match only.
    for player in sorted(table.banned - {owner}):
        if "-" not in player:
            yield ev.Banned(at, player, owner)
    yield ev.Locked(at, table.locked)


async def series_events(node: Node, series: Series) -> list[ev.Event]:
    """The log of the party that takes a first-release series over, under the same code."""
    terms, code, at = series.terms, series.code, node.clock()
    results = {x.match: x for x in await rounds_projected(await node.queries.indexes(), code)}
    events: list[ev.Event] = [ev.Founded(at, code, code, terms.host, "", None, terms.rounds)]
    members = {terms.host}
    for match in series.matches:
        race = await node.matches.find_readable(match)
        if race is None or race.table.origin.ref != code:
            events.append(ev.MatchOpened(at, match, code, terms.settings, terms.bots))
            events.append(ev.MatchClosed(at, match, _scores(results.get(match))))
            continue
        for event in people_of(race, terms.host, at):
            if isinstance(event, ev.Arrived):
                members |= {event.player} if event.member else set()
                member = event.player in members
                events.append(ev.Arrived(at, event.player, event.name, member, True, None))
            elif match == series.matches[-1]:
                events.append(event)
        events.append(ev.MatchOpened(at, match, code, race.table.settings, specs.bot_levels(race)))
        if race.table.finish:
            events.append(ev.MatchClosed(at, match, scores(race)))
    return events


def _scores(result: Result | None) -> tuple[ev.Score, ...]:
    """Those of a round whose log is gone, by the first release's rules."""
    placings = result.placings if result else ()
    return tuple(
        ev.Score(
            f"bot-{x.name}" if x.scripted else x.player,
            x.name,
            x.kind,
            place,
            len(placings) - place + 1,
            place == 1,
        )
        for place, x in enumerate(placings, 1)
    )
