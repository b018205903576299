"""Decides which events a command causes in a party. The time is always an argument."""

from typing import assert_never

from engine.party import commands as cmd
from engine.party import deals, decide_deals, decide_host, reactions
from engine.party import events as ev
from engine.party.evolve import evolve
from engine.party.state import MOST_PEOPLE, Party
from engine.race import RaceLimits
from engine.race.decide import DEFAULT_LIMITS
from engine.race.decide.chat import require_may_say
from engine.refusal import Refusal
from engine.text import clean_text


def decide(
    party: Party, command: cmd.Command, now: int, limits: RaceLimits = DEFAULT_LIMITS
) -> list[ev.Event]:
    """The events that `command` causes, or a `Refusal`. Repeating a command causes none."""
    at = max(now, party.at)
    match command:
        case cmd.Arrive():
            return _arrive(party, command, at)
        case cmd.Depart():
            connected = command.session in party.person(command.player).sessions
            return [ev.Departed(at, *command)] if connected else []
        case cmd.Rename():
            person, name = party.person(command.player), clean_text(command.name)
            if person.is_out or person.name == name or command.player not in party.people:
                return []
            return [ev.Arrived(at, command.player, name, person.member, person.seated, None)]
        case cmd.Expel():
            return _expel(party, command.player, at)
        case cmd.AdmitOverlay():
            return _admit_overlay(party, command, at)
        case cmd.SetOverlayCode():
            return decide_host.set_overlay_code(party, command, at)
        case cmd.DeleteLines():
            return decide_host.delete_lines(party, command, at)
        case cmd.Say():
            return _say(party, command, at, limits)
        case cmd.React():
            _require_voice(party, command.player)
            return reactions.react(party, command, at)
        case cmd.OpenMatch():
            if not party.closed or party.opened != command.after:
                return []
            hosts = decide_host.new_hosts(party, party.hosts or command.hosts, at)
            return [*hosts, ev.MatchOpened(at, *command[1:-1])]
        case cmd.CloseMatch():
            is_open = not party.closed and party.match == command.match
            return [ev.MatchClosed(at, *command)] if is_open else []
        case cmd.SetTitle():
            return decide_host.set_title(party, command, at)
        case cmd.BeginSeason():
            return decide_host.begin_season(party, command, at)
        case cmd.NameCohost():
            return decide_host.name_cohost(party, command, at)
        case cmd.HandOver():
            return decide_host.hand_over(party, command, at)
        case cmd.Lock():
            return decide_host.lock(party, command, at)
        case cmd.Ban():
            return decide_host.ban(party, command, at)
        case cmd.Mute():
            return decide_host.mute(party, command, at)
        case cmd.PostDeal():
            return decide_deals.post(party, command, at)
        case cmd.CancelDeal():
            return decide_deals.cancel(party, command, at)
        case cmd.OpenAttempt():
            return decide_deals.open_attempt(party, command, at)
        case cmd.EndAttempt():
            return decide_deals.end_attempt(party, command, at)
        case cmd.RevealDeal():
            return decide_deals.reveal(party, command, at)
        case _:
            assert_never(command)


def advance(
    party: Party, command: cmd.Command, now: int, limits: RaceLimits = DEFAULT_LIMITS
) -> tuple[Party, list[ev.Event]]:
    """Decide a command, and give the state after its events as well."""
    events = decide(party, command, now, limits)
    for event in events:
        party = evolve(party, event)
    return party, events


def catch_up(party: Party, now: int) -> tuple[Party, list[ev.Event]]:
    """Apply what happens by itself up to `now`, and give its events. Call it around a command."""
    events = []
    while event := deals.due_event(party, now):
        party = evolve(party, event)
        events.append(event)
    return party, events


def require_not_banned(party: Party, player: str) -> None:
    if party.person(player).banned_by is not None:
        raise Refusal("forbidden", "removed_from_party", "the host removed you from this party")


def _arrive(party: Party, command: cmd.Arrive, at: int) -> list[ev.Event]:
    require_not_banned(party, command.player)
    person, name = party.person(command.player), clean_text(command.name)
    member = person.member or (command.invited and not party.locked)
    seated = person.seated or command.seated
    arrived = ev.Arrived(at, command.player, name, member, seated, command.session)
    # A party that has lost all its hosts goes to the next member who comes.
    hosts = party.hosts or ((command.player,) if member else ())
    events = [arrived, *decide_host.new_hosts(party, hosts, at)]
    if command.player in party.people:
        same = (name, member, seated) == (person.name, person.member, person.seated)
        is_known = same and not person.expelled and command.session in (None, *person.sessions)
        return events[is_known:]
    if len(party.people) < MOST_PEOPLE:
        return events
    # If nobody can be forgotten, the newcomer takes part without the party recording them.
    spare = _first_to_forget(party, newcomer_is_member=member)
    return [ev.Forgotten(at, spare), *events] if spare else []


def _expel(party: Party, player: str, at: int) -> list[ev.Event]:
    """An owner's party goes to a co-host, or else to a member: first one who is there."""
    # A tournament's party has no match of its own, and stays its organiser's.
    is_organiser = player == party.owner and not party.opened
    if player not in party.people or party.person(player).expelled or is_organiser:
        return []
    members = [id for id, x in party.people.items() if x.member and not x.is_out and id != player]
    members.sort(key=lambda id: (not party.people[id].sessions, not party.people[id].seated))
    hosts = tuple(host for host in party.hosts if host != player)
    if player == party.owner:
        hosts = hosts or tuple(members[:1])
    return [*decide_host.new_hosts(party, hosts, at), ev.Expelled(at, player)]


def _admit_overlay(party: Party, command: cmd.AdmitOverlay, at: int) -> list[ev.Event]:
    player, invited = command.player, command.code is None
    require_not_banned(party, player)
    is_valid = not party.locked if invited else command.code == party.overlay_code
    is_known = player in party.people or party.overlays.get(player) in (True, invited)
    return [ev.OverlayAdmitted(at, player, invited)] if is_valid and not is_known else []


def _first_to_forget(party: Party, newcomer_is_member: bool) -> str | None:
    """Which absent person makes room: a guest first, and someone banned or muted last.

    Only a new member can displace a member, a ban or a mute.
    """
    ranked = (
        (person.muted or person.banned_by is not None, person.member, person.seen_at, player)
        for player, person in party.people.items()
        if not person.sessions and player not in party.hosts
        if newcomer_is_member or not (person.member or person.muted or person.banned_by)
    )
    least = min(ranked, default=None)
    return least[-1] if least else None


def _require_voice(party: Party, player: str) -> None:
    require_not_banned(party, player)
    if party.person(player).muted:
        raise Refusal("forbidden", "muted", "the host has muted you")
    if player not in party.people:
        raise Refusal(
            "limit", "chat_full", "a party's chat takes {most} people at most", most=MOST_PEOPLE
        )


def _say(party: Party, command: cmd.Say, at: int, limits: RaceLimits) -> list[ev.Event]:
    player, name, text, key, match, public = command
    _require_voice(party, player)
    person, text = party.person(player), clean_text(text)
    if any(line.key == key and line.player == player for line in party.chat):
        return []
    require_may_say(text, person.lines, person.said_at, at, limits)
    return [ev.Said(at, player, clean_text(name), text, key, match, public)]
