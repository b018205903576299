"""Applies events to the state of a party. Events are facts, so nothing is refused here."""

from collections.abc import Iterable
from typing import Any, assert_never

from engine.party import events as ev
from engine.party import news, season
from engine.party.state import (
    CLOSED_DEALS_KEPT,
    LINES_KEPT,
    MATCHES_KEPT,
    MOST_OVERLAYS,
    NIGHT,
    REACTION_WINDOW,
    SERIES_KEPT,
    SESSIONS_KEPT,
    Attempt,
    Party,
    Person,
    PostedDeal,
    Season,
)
from engine.race.settings import MINUTE_MS


def fold(events: Iterable[ev.Event], party: Party | None = None) -> Party | None:
    """The state after `events`, which start a log or follow `party`."""
    for event in events:
        if party is not None:
            party = evolve(party, event)
        elif isinstance(event, ev.Founded):
            owner = Person(event.name, member=True, seen_at=event.at, left_at=event.at)
            people = {event.owner: owner} if event.owner else {}
            party = Party(event, event.at, event.title, tuple(people), people, Season(1, event.at))
        else:
            raise ValueError("the log does not start with the founding of a party")
    return party


def evolve(party: Party, event: ev.Event) -> Party:
    """The state after one more event."""
    return news.noted(party, _apply(party._replace(at=event.at), event), event)


def _apply(party: Party, event: ev.Event) -> Party:
    match event:
        case ev.Titled():
            return party._replace(title=event.title)
        case ev.HostsNamed():
            for host in event.hosts:
                party = _with_person(party, host, member=True)
            return party._replace(hosts=event.hosts)
        case ev.Locked():
            return party._replace(locked=event.locked)
        # Format 2 noted an overlay as a member without a name.
        case ev.Arrived(name="", member=True) if event.player not in party.hosts:
            return _with_overlay(party, event.player, invited=True)
        case ev.Arrived():
            return _arrive(party, event)
        case ev.Departed():
            sessions = tuple(x for x in party.person(event.player).sessions if x != event.session)
            return _with_person(party, event.player, sessions=sessions, seen_at=event.at)
        case ev.Forgotten():
            people = {id: person for id, person in party.people.items() if id != event.player}
            return party._replace(people=people)
        case ev.Banned():
            party = _with_person(party, event.player, banned_by=event.by, sessions=())
            return party if event.keeps_lines else _without_lines_of(party, event.player)
        case ev.Muted():
            party = _with_person(party, event.player, muted=event.muted)
            return party if event.keeps_lines else _without_lines_of(party, event.player)
        case ev.LinesDeleted():
            party = _with_person(party, event.player, lines_deleted_at=event.at)
            return _without_lines_of(party, event.player)
        case ev.Expelled():
            gone = {"expelled": True, "member": False, "seated": False, "sessions": ()}
            return _with_person(party, event.player, **gone)
        case ev.OverlayCodeSet():
            return party._replace(overlay_code=event.code, overlays={})
        case ev.OverlayAdmitted():
            return _with_overlay(party, event.player, invited=event.invited)
        case ev.Said():
            person = party.person(event.player)
            said_at = (*(at for at in person.said_at if event.at < at + MINUTE_MS), event.at)
            party = _with_person(party, event.player, lines=person.lines + 1, said_at=said_at)
            return party._replace(chat=(*party.chat, event)[-LINES_KEPT:])
        case ev.Reacted():
            recent = (each for each in party.reactions if event.at < each.at + REACTION_WINDOW)
            return party._replace(reactions=(*recent, event))
        case ev.MatchOpened():
            return _open(party, event)
        case ev.MatchClosed():
            return _close(party, event)
        case ev.DealPosted():
            members = frozenset(id for id, x in party.people.items() if x.member and not x.is_out)
            return party._replace(deals=(*party.deals, PostedDeal(event, {}, members)))
        case ev.AttemptOpened() | ev.AttemptEnded():
            return _note_attempt(party, event)
        case ev.DealTimeUp():
            return _with_deal(party, event.deal, time_is_up=True)
        case ev.DealClosed():
            party = party._replace(season=season.after_deal(party, event.scores))
            return _with_deal(party, event.deal, closed=event, early_members=frozenset())
        case ev.DealRevealed():
            party = _with_deal(party, event.deal, revealed=True)
            others = [
                deal.code for deal in party.deals if deal.revealed and deal.code != event.deal
            ]
            dropped = others[: 1 - CLOSED_DEALS_KEPT]
            return party._replace(deals=tuple(x for x in party.deals if x.code not in dropped))
        case ev.SeasonBegun():
            return season.begin_next(party, event.at)
        case ev.Founded():
            raise ValueError("a party is founded only once")
        case _:
            assert_never(event)


def _arrive(party: Party, event: ev.Arrived) -> Party:
    sessions = party.person(event.player).sessions
    if event.session and event.session not in sessions:
        sessions = (*sessions, event.session)[-SESSIONS_KEPT:]
    return _with_person(
        party,
        event.player,
        name=event.name,
        member=event.member,
        seated=event.seated,
        seen_at=event.at,
        sessions=sessions,
        expelled=False,
    )


def _open(party: Party, event: ev.MatchOpened) -> Party:
    ended = (party.series,) if party.series and event.series != party.series else ()
    return party._replace(
        past_series=(*party.past_series, *ended)[-SERIES_KEPT:],
        current=event,
        opened=party.opened + 1,
        closed=False,
        counted=party.counted if event.series == party.series else 0,
        people={id: x._replace(lines=0) if x.lines else x for id, x in party.people.items()},
    )


def _close(party: Party, event: ev.MatchClosed) -> Party:
    if not event.scores:
        return party._replace(closed=True)
    goes_on = party.series or (party.played and event.at < party.played[-1].at + NIGHT)
    counted = min(party.counted + 1, MATCHES_KEPT) if goes_on else 1
    return party._replace(
        closed=True,
        played=(*party.played, event)[-MATCHES_KEPT:],
        counted=counted,
        season=season.after_race(party, event.scores, event.at),
    )


def _note_attempt(party: Party, event: ev.AttemptOpened | ev.AttemptEnded) -> Party:
    deal = party.deal(event.deal)
    assert deal is not None
    if isinstance(event, ev.AttemptOpened):
        attempt = Attempt(event.match, event.number, event.name)
    else:
        attempt = deal.attempts[event.player]._replace(
            is_under_way=False, figures=event.figures, kind=event.kind, void=event.void
        )
    return _with_deal(party, deal.code, attempts={**deal.attempts, event.player: attempt})


def _with_deal(party: Party, code: str, **changes: Any) -> Party:
    deals = (deal._replace(**changes) if deal.code == code else deal for deal in party.deals)
    return party._replace(deals=tuple(deals))


def _with_person(party: Party, player: str, **changes: Any) -> Party:
    person = party.person(player)._replace(**changes)
    if player in party.overlays:
        party = party._replace(overlays={k: x for k, x in party.overlays.items() if k != player})
    return party._replace(people={**party.people, player: person})


def _with_overlay(party: Party, player: str, *, invited: bool) -> Party:
    overlays = [*party.overlays.items(), (player, invited)]
    return party._replace(overlays=dict(overlays[-MOST_OVERLAYS:]))


def _without_lines_of(party: Party, player: str) -> Party:
    return party._replace(chat=tuple(line for line in party.chat if line.player != player))
