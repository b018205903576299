"""Lists a match's players, party members and guests, with the role of each."""

from typing import NamedTuple

from clients.cli.names import distinct_names
from clients.cli.screens.party.membership import Membership
from clients.cli.screens.ui.words import shown
from clients.sdk import Match


class Person(NamedTuple):
    """`here` is None for someone who is known only by a line in the chat."""

    player: str
    name: str
    role: str
    seated: bool
    here: bool | None
    muted: bool

    def label(self, *more: str) -> str:
        """`Ada (owner, away)`."""
        notes = self.role, "away" * (self.here is False), "muted" * self.muted, *more
        said = ", ".join(filter(None, notes))
        return shown(self.name, 18) + (f" ({said})" if said else "")


def role_of(player: str, match: Match, membership: Membership) -> str:
    """`owner`, `co-host`, `stand-in` or nothing. A guest of the party sees plain `host`."""
    hosts = membership.state or match
    if player == hosts.owner:
        return "owner" if match.party else "host"
    if player in hosts.cohosts:
        return "co-host"
    return "stand-in" if player == match.stand_in else ""


def people_of(match: Match, membership: Membership) -> list[Person]:
    """The seated, then the party's other members and guests, then whoever else has spoken."""
    state = membership.state
    seats = {row.player: row for row in match.players if row.kind == "person"}
    listed = {row.player: row for row in ((*state.members, *state.guests) if state else ())}
    removed = {row.player for row in (state.removed if state else ())}
    speakers = {line.player: line for line in match.chat}
    names = distinct_names([*speakers.values(), *listed.values(), *seats.values()])
    # The seats of a finished match no longer change, so only the party knows who is there.
    seats_are_live = not (state and match.phase == "finished")
    here = {player: row.connected and seats_are_live for player, row in seats.items()}
    here |= {player: row.connected for player, row in listed.items()}
    return [
        Person(
            player,
            names[player],
            role_of(player, match, membership),
            player in seats,
            here.get(player),
            player in listed and listed[player].muted,
        )
        for player in dict.fromkeys([*seats, *listed, *speakers])
        if player not in removed
    ]
