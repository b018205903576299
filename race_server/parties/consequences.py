"""What a party's state means for its match in hand. Pure, and safe to apply again."""

from engine.party import Party
from engine.race import Race
from engine.race import commands as cmd
from engine.race.deadlines import next_host
from engine.race.decide.host import hosts_may_intervene


def consequences(party: Party, race: Race) -> list[cmd.Command]:
    """The commands that bring an unfinished match into line with its party: none if it is."""
    table, owner = race.table, party.owner
    commands: list[cmd.Command] = []
    if table.hosts != party.hosts:
        commands.append(cmd.NameHosts(party.hosts))
    if party.person(table.host).banned_by:
        commands.append(cmd.HandOver(owner, next_host(race) or owner))
    if next((x for x in party.hosts if x in table.sessions), table.host) != table.host:
        commands.append(cmd.RestoreHost())
    if table.locked != party.locked:
        commands.append(cmd.Lock(owner, party.locked))
    for seat in race.seats.values():
        by = party.person(seat.who.player).banned_by
        # A finisher's result stands.
        if by and seat.status != "finished" and not seat.removed and hosts_may_intervene(race):
            still_host = by in party.hosts or (by == table.host and not commands)
            commands.append(cmd.Kick(by if still_host else owner, seat.who.player))
    # The first lobby awaits only its creator, who may be a program that never enters.
    if party.opened > 1 and table.phase == "lobby":
        gone = tuple(player for player in table.awaited if not party.person(player).sessions)
        commands += [cmd.Excuse(gone)] if gone else []
    return commands
