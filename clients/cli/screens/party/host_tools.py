"""The host's tools. Each is listed only for as long as it can be used."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from clients.cli.screens.party.invite import invite_of
from clients.cli.screens.party.membership import Membership
from clients.cli.screens.party.people import Person, people_of
from clients.cli.screens.ui import standings
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.dialogs import Ask, Confirm, LiveChoose
from clients.cli.screens.ui.page import Outcome, Page
from clients.sdk import Match, Party, Seat

HOST_KEY = key("at", "host", "host", "@")

Tool = tuple[str, Callable[[], object]]
HostAction = tuple[str, Callable[[], Awaitable[None]]]


def rivals_are_idle(match: Match) -> bool:
    """Whether this player is done, and may end the race since nobody else is moving."""
    done = isinstance(match, Seat) and match.phase == "racing" and match.you.status != "racing"
    return done and match.idle_at is not None and match.client.now() >= match.idle_at


class HostTools:
    """What a page's `@` opens."""

    def __init__(self, page: Page[Outcome], match: Match, membership: Membership) -> None:
        self._ask, self._request, self._tell = page.ask, page.request, page.tell
        self._copy = page.copy
        self._match, self._membership, self._own = match, membership, match.client.player

    @property
    def available(self) -> bool:
        match, state = self._match, self._membership.state
        if match.phase != "finished":
            return match.is_host
        # After the finish, only the party's tools remain.
        if state is None:
            return False
        there = {row.player for row in state.members if row.connected}
        relieved = not there.isdisjoint([state.owner, *state.cohosts])
        stands_in = self._own == match.host and state.match == match.code and not relieved
        return self._own in (state.owner, *state.cohosts) or stands_in

    async def open(self) -> None:
        await self._ask(LiveChoose("Host", self._tools), lambda tool: tool())

    async def end(self) -> None:
        question = Confirm("End the race for everyone?")
        await self._ask(question, lambda _: self._request(self._match.end()))

    def _tools(self) -> list[Tool]:
        if not self.available:
            return []
        match, party = self._match, self._membership.party
        hosts = party.state if party else match
        owns, named = self._own == hosts.owner, self._own in (hosts.owner, *hosts.cohosts)
        lock = "Unlock: let new players in" if hosts.locked else "Lock: no new players"
        locking = partial(match.lock, not hosts.locked)
        tools: list[Tool] = [
            (lock, lambda: self._request(locking())),
            self._picking("Remove a player or a spectator", self._removals),
        ]
        if owns or not named:
            heir = "the owner" if party and owns else "the host"
            tools.append(self._picking(f"Make someone else {heir}", self._successions))
        if match.phase != "finished":
            tools.append(("End the race now", self.end))
        if party:
            tools.append(self._picking("Mute or unmute someone", self._mutings))
        if party and owns:
            tools.append(self._picking("Name or dismiss a co-host", partial(self._namings, party)))
        if party and named:
            tools.append(("Set the title", partial(self._retitle, party)))
            if party.state.removed:
                tools.append(self._picking("Let someone back in", partial(_readmissions, party)))
        if not match.tournament:
            tools.append(("Copy the invite link", lambda: self._copy(str(invite_of(match)))))
        return tools

    def _picking(self, label: str, deeds: Callable[[], Sequence[HostAction]]) -> Tool:
        async def pick() -> None:
            # The list is not updated while it is open, so each number keeps naming one person.
            if not (options := deeds()):
                self._tell("There is nobody to choose.", bad=True)
                return
            question = LiveChoose(label, lambda: options if label in dict(self._tools()) else [])
            await self._ask(question, lambda deed: self._request(deed()))

        return label, pick

    def _others(self) -> list[Person]:
        return [x for x in people_of(self._match, self._membership) if x.player != self._own]

    def _subjects(self) -> list[Person]:
        """Only the owner can remove or mute a host."""
        owns = self._own == (self._membership.state or self._match).owner
        return [x for x in self._others() if owns or x.role in ("", "stand-in")]

    def _removals(self) -> list[HostAction]:
        match = self._match
        # Without a party, only a seat can be taken away.
        people = [(x.label(), x.player) for x in self._subjects() if x.seated or match.party]
        scripted = [
            (standings.labelled(row, 40), row.player)
            for row in match.players
            if row.kind != "person" and match.phase != "finished"
        ]
        return [(label, partial(match.kick, player)) for label, player in (*people, *scripted)]

    def _successions(self) -> list[HostAction]:
        heirs = (x for x in self._others() if x.here and (x.seated or x.member))
        return [(x.label(), partial(self._match.hand_over, x.player)) for x in heirs]

    def _mutings(self) -> list[HostAction]:
        mute = self._match.mute
        return [(x.label(), partial(mute, x.player, not x.muted)) for x in self._subjects()]

    def _namings(self, party: Party) -> list[HostAction]:
        return [
            (x.label(), partial(party.name_cohost, x.player, x.role != "co-host"))
            for x in self._others()
            if x.member
        ]

    async def _retitle(self, party: Party) -> None:
        question = Ask("A title, such as Friday club", party.state.title or "", may_be_empty=True)
        await self._ask(question, lambda title: self._request(party.set_title(title)))


def _readmissions(party: Party) -> list[HostAction]:
    return [(row.name, partial(party.readmit, row.player)) for row in party.state.removed]
