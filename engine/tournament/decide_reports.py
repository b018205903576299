"""Decides what the server's reports change. One that is a repeat or too late changes nothing."""

from collections import Counter
from typing import assert_never

from engine.race.settings import MINUTE_MS, milliseconds
from engine.tournament import commands as cmd
from engine.tournament import events as ev
from engine.tournament.state import Tournament

# Milliseconds that it takes to hear of a heat and get there, however short the pause.
LEAST_WAIT = 5_000
# The notice that entrants get when a sign-up has lost the organiser who was to start it.
NOTICE = 15 * MINUTE_MS
# Milliseconds in which to tell each heat of a round the start, if they have no countdown.
_TIME_TO_TELL = 250


def decide_report(state: Tournament, report: cmd.Report, at: int) -> list[ev.Event]:
    if isinstance(report, cmd.AboutPeople):
        return [] if state.finish else _about_people(state, report, at)
    event = _about_heats(state, report, at)
    return [event] if event else []


def _about_people(state: Tournament, report: cmd.AboutPeople, at: int) -> list[ev.Event]:
    match report:
        case cmd.Rename(player, name):
            return [ev.Renamed(at, player, name)] if state.names_of(player) - {name} else []
        case cmd.Exclude(player, banned):
            return [ev.Left(at, player, False, banned)] if player in state.field else []
        case cmd.BarOwner(barred):
            if barred == state.owner_barred:
                return []
            events: list[ev.Event] = [ev.OwnerBarred(at, barred)]
            if barred and state.phase == "signup" and state.terms.starts_at is None:
                events.append(ev.Edited(at, state.terms._replace(starts_at=at + NOTICE)))
            return events
        case _:
            assert_never(report)


def _about_heats(state: Tournament, report: cmd.AboutHeats, at: int) -> ev.Event | None:
    match report:
        case cmd.Seed(ratings):
            if state.seeded or state.phase != "running":
                return None
            levels = {player: each.level or 0 for player, each in state.entrants.items()}
            order = sorted(levels, key=lambda x: (levels[x] > 0, -(levels[x] or ratings.get(x, 0))))
            return ev.Seeded(at, tuple(order))
        case cmd.Deal(heats, seed):
            undealt = tuple(heat.number for heat in state.open_heats if not heat.deal)
            return ev.Dealt(at, seed) if undealt and undealt == heats else None
        case cmd.OpenHeats(openings):
            opened = {heat.match for heats in state.rounds for heat in heats}
            known = opened | state.sealed | state.to_reveal | state.voided
            new = tuple(each for each in openings if each.match not in known)
            return ev.HeatsOpened(at, new) if new else None
        case cmd.WaitAgain(missed, at_least_until):
            if state.starts_by != missed:
                return None
            wait = max(milliseconds(state.terms.pause), LEAST_WAIT)
            return ev.WaitRestarted(at, max(at + wait, missed + 1, at_least_until))
        case cmd.StartHeats():
            return _start_heats(state, report, at)
        case cmd.EndHeat():
            return _end_heat(state, report, at)
        case cmd.RedoHeat(code):
            is_open = any(heat.match == code for heat in state.open_heats)
            return ev.Voided(at, code) if is_open else None
        case cmd.Reveal(matches):
            return None if state.to_reveal.isdisjoint(matches) else ev.Revealed(at, matches)
        case _:
            assert_never(report)


def _start_heats(state: Tournament, report: cmd.StartHeats, at: int) -> ev.HeatsStarted | None:
    waiting = [heat.match or "" for heat in state.open_heats if heat.is_waiting]
    if not waiting or report.starts_by != state.starts_by or set(waiting) != set(report.present):
        return None
    countdown = milliseconds(state.terms.settings.countdown)
    starts_at = at + max(countdown, _TIME_TO_TELL * (len(waiting) > 1))
    return ev.HeatsStarted(at, starts_at, tuple(report.present[code] for code in waiting))


def _end_heat(state: Tournament, report: cmd.EndHeat, at: int) -> ev.HeatEnded | None:
    heat = next((heat for heat in state.open_heats if heat.match == report.match), None)
    if heat is None:
        return None
    # The players are in order of seed, so a tie goes to the better one.
    places = {x: report.places[x] for x in state.remaining(heat) if x in report.places}
    is_tied = any(count > 1 for count in Counter(places.values()).values())
    order = tuple(sorted(places, key=places.__getitem__))
    is_earned = 0 < len(order) <= heat.advance < report.starters and order[0] in report.finishers
    return ev.HeatEnded(at, report.match, order, is_tied, is_earned)
