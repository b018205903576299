"""Decides the commands of a party's hosts: its owner, its co-hosts and a stand-in."""

from engine.party import commands as cmd
from engine.party import events as ev
from engine.party.state import MOST_HOSTS, Party, Person
from engine.refusal import Refusal
from engine.text import clean_text


def set_title(party: Party, command: cmd.SetTitle, at: int) -> list[ev.Event]:
    require_host(party, command.player)
    title = clean_text(command.title) or None
    return [] if title == party.title else [ev.Titled(at, title)]


def begin_season(party: Party, command: cmd.BeginSeason, at: int) -> list[ev.Event]:
    """A season that nobody has played in is new already, so a repeat changes nothing."""
    require_host(party, command.player)
    return [ev.SeasonBegun(at)] if party.season.tallies else []


def name_cohost(party: Party, command: cmd.NameCohost, at: int) -> list[ev.Event]:
    player, other, cohost = command
    _require_owner(party, player)
    if other == player:
        raise Refusal(
            "bad_request",
            "owner_is_host",
            "you are the owner: to stop hosting, hand the party over",
        )
    if (other in party.hosts) == cohost:
        return []
    if not cohost:
        return [ev.HostsNamed(at, _without(party.hosts, other))]
    _require_fit_to_host(party, other)
    if len(party.hosts) >= MOST_HOSTS:
        raise Refusal(
            "limit", "too_many_hosts", "a party has {most} hosts at most", most=MOST_HOSTS
        )
    return [ev.HostsNamed(at, (*party.hosts, other))]


def hand_over(party: Party, command: cmd.HandOver, at: int) -> list[ev.Event]:
    if command.other == party.owner:
        return []
    _require_owner(party, command.player)
    _require_fit_to_host(party, command.other)
    return new_hosts(party, (command.other, *_without(party.hosts[1:], command.other)), at)


def new_hosts(party: Party, hosts: tuple[str, ...], at: int) -> list[ev.Event]:
    if hosts == party.hosts:
        return []
    if hosts and party.person(hosts[0]).muted:
        # Nobody outranks the owner, so nobody could lift the mute later.
        return [ev.Muted(at, hosts[0], False, keeps_lines=True), ev.HostsNamed(at, hosts)]
    return [ev.HostsNamed(at, hosts)]


def set_overlay_code(party: Party, command: cmd.SetOverlayCode, at: int) -> list[ev.Event]:
    require_host(party, command.player)
    return [] if party.overlay_code and not command.renew else [ev.OverlayCodeSet(at, command.code)]


def lock(party: Party, command: cmd.Lock, at: int) -> list[ev.Event]:
    require_host(party, command.player, command.standing_in)
    if command.locked == party.locked:
        return []
    if not command.locked and not party.person(command.player).member:
        raise Refusal("forbidden", "members_unlock", "only a member of the party can unlock it")
    return [ev.Locked(at, command.locked)]


def ban(party: Party, command: cmd.Ban, at: int) -> list[ev.Event]:
    person = _target(party, command)
    if (person.banned_by is not None) == command.banned:
        return []
    banned = ev.Banned(
        at, command.other, command.player if command.banned else None, keeps_lines=True
    )
    if command.other in party.hosts:
        return [ev.HostsNamed(at, _without(party.hosts, command.other)), banned]
    return [banned]


def mute(party: Party, command: cmd.Mute, at: int) -> list[ev.Event]:
    same = _target(party, command).muted == command.muted
    return [] if same else [ev.Muted(at, command.other, command.muted, keeps_lines=True)]


def delete_lines(party: Party, command: cmd.DeleteLines, at: int) -> list[ev.Event]:
    _target(party, command)
    has_lines = any(line.player == command.other for line in party.chat)
    return [ev.LinesDeleted(at, command.other)] if has_lines else []


def _target(party: Party, command: cmd.Ban | cmd.Mute | cmd.DeleteLines) -> Person:
    """The person whom a host acts on. The owner outranks co-hosts, and members outrank guests."""
    player, other = command.player, command.other
    require_host(party, player, command.standing_in)
    if other == player:
        raise Refusal(
            "bad_request", "not_yourself", "you can't do that to yourself: to go, leave the race"
        )
    if other in party.hosts and player != party.owner:
        raise Refusal(
            "forbidden", "player_is_host", "that player is the party's owner or a co-host"
        )
    person = _known(party, other)
    if person.member and not party.person(player).member:
        raise Refusal(
            "forbidden", "guest_outranked", "a guest can't do that to a member of the party"
        )
    return person


def _known(party: Party, player: str) -> Person:
    if player not in party.people:
        raise Refusal("not_found", "not_in_party", "that player is not in this party")
    return party.people[player]


def _require_fit_to_host(party: Party, player: str) -> None:
    if _known(party, player).is_out:
        raise Refusal("bad_request", "unfit_to_host", "that player can't be host")


def require_host(party: Party, player: str, standing_in: bool = False) -> None:
    if player not in party.hosts and not (standing_in and not party.person(player).is_out):
        raise Refusal("forbidden", "host_only", "only the host can do that")


def _require_owner(party: Party, player: str) -> None:
    if player != party.owner:
        raise Refusal("forbidden", "owner_only", "only the host who owns the party can do that")


def _without(players: tuple[str, ...], player: str) -> tuple[str, ...]:
    return tuple(each for each in players if each != player)
