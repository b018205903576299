"""Works out how a match must change to agree with its party: its hosts, lock, bans and wait."""

from engine.party import Party
from engine.race import Race
from engine.race import commands as cmd
from engine.race.deadlines import next_host
from engine.race.decide.host import hosts_may_intervene


def consequences(party: Party, race: Race) -> list[cmd.Command]:
    """The commands that bring an unfinished match into line with its party: none if it is."""
    info = race.info
    owner = party.owner or info.host
    commands: list[cmd.Command] = []
    if info.hosts != party.hosts:
        commands.append(cmd.NameHosts(party.hosts))
    # A quick race never has a host. Any other match that lacks one gets the next who is fit.
    if party.person(info.host).is_out or (info.creator and not info.host):
        heir = next_host(race)
        heir = heir if heir and not party.person(heir).is_out else party.owner
        if heir != info.host:
            commands.append(cmd.HandOver(owner, heir))
            owner = party.owner or heir
    if next((x for x in party.hosts if x in info.sessions), info.host) != info.host:
        commands.append(cmd.RestoreHost())
    if info.locked != party.locked:
        commands.append(cmd.Lock(owner, party.locked))
    for seat in race.seats.values():
        player = seat.who.player
        person, by = party.person(player), party.person(player).banned_by
        # A finisher's result stands, and so does a ranked race that began before the ban came.
        if by and seat.status != "finished" and not seat.removed and hosts_may_intervene(race):
            still_host = by in party.hosts or (by == info.host and not commands)
            commands.append(cmd.Kick(by if still_host else owner, player))
        elif person.expelled and seat.status == "racing":
            commands.append(cmd.Leave(player))
    commands += [cmd.Disconnect(*x) for x in info.sessions.items() if party.person(x[0]).expelled]
    if info.phase == "lobby":
        gone = tuple(player for player in info.awaited if not _is_coming(party, race, player))
        commands += [cmd.Excuse(gone)] if gone else []
    return commands


def _is_coming(party: Party, race: Race, player: str) -> bool:
    person = party.person(player)
    # The first lobby awaits only its creator, who may be a program that never enters.
    is_there = bool(person.sessions) or party.opened <= 1
    return is_there and not person.is_out and (person.member or race.info.settings.public)
