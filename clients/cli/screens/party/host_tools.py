"""The host's tools. Each is listed for as long as the server offers its request."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from clients.cli.screens.party.invite import invite_of
from clients.cli.screens.party.membership import Membership
from clients.cli.screens.party.people import Person, people_of
from clients.cli.screens.ui import standings
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.dialogs import Ask, Confirm, LiveChoose
from clients.cli.screens.ui.page import Outcome, Page
from clients.sdk import Match, Party

HOST_KEY = key("at", "host", "host", "@")

Tool = tuple[str, Callable[[], object]]
HostAction = tuple[str, Callable[[], Awaitable[None]]]


def rivals_are_idle(match: Match) -> bool:
    """Whether this player may end the race only because nobody else is moving."""
    return "end" in match.may and not match.is_host


class HostTools:
    """What a page's `@` opens."""

    def __init__(self, page: Page[Outcome], match: Match, membership: Membership) -> None:
        self._ask, self._request, self._tell = page.ask, page.request, page.tell
        self._copy = page.copy
        self._match, self._membership, self._own = match, membership, match.client.player

    @property
    def available(self) -> bool:
        is_attempt = self._match.origin["kind"] in ("daily", "posted")
        return not is_attempt and not rivals_are_idle(self._match) and bool(self._tools())

    async def open(self) -> None:
        await self._ask(LiveChoose("Host", self._tools), lambda tool: tool())

    async def end(self) -> None:
        question = Confirm("End the race for everyone?")
        await self._ask(question, lambda _: self._request(self._match.end()))

    def _tools(self) -> list[Tool]:
        match, party = self._match, self._membership.party
        locked = (party.state if party else match).locked
        role = "the owner" if self._own == match.owner and party else "the host"
        for_others = {request for requests in match.may_for.values() for request in requests}
        tools: dict[str, Tool] = {
            "lock": (
                "Unlock: let new players in" if locked else "Lock: no new players",
                lambda: self._request(match.lock(not locked)),
            ),
            "kick": self._picking("Remove a player or a spectator", self._kick_choices),
            "hand_over": self._picking(f"Make someone else {role}", self._hand_over_choices),
            "end": ("End the race now", self.end),
            "allow_hints": self._picking("Allow someone hints, or no longer", self._hint_choices),
            "mute": self._picking("Mute or unmute someone", self._mute_choices),
            "delete_lines": self._picking("Delete someone's chat lines", self._delete_choices),
        }
        if party:
            tools |= {
                "cohost": self._picking(
                    "Name or dismiss a co-host", partial(self._cohost_choices, party)
                ),
                "title": ("Set the title", partial(self._retitle, party)),
                "readmit": self._picking(
                    "Let someone back in", partial(self._readmit_choices, party)
                ),
            }
        offered = [tool for request, tool in tools.items() if request in {*match.may, *for_others}]
        if party and "new_season" in party.state.may:
            offered.append(("Start a new season", partial(self._new_season, party)))
        if offered and not match.tournament:
            offered.append(("Copy the invite link", lambda: self._copy(str(invite_of(match)))))
        return offered

    def _picking(self, label: str, choices: Callable[[], Sequence[HostAction]]) -> Tool:
        async def pick() -> None:
            # The list is not updated while it is open, so each number keeps naming one person.
            if not (options := choices()):
                self._tell("There is nobody to choose.", bad=True)
                return
            question = LiveChoose(label, lambda: options if label in dict(self._tools()) else [])
            await self._ask(question, lambda action: self._request(action()))

        return label, pick

    def _open_to(self, request: str, player: str) -> bool:
        return request in self._match.may_for.get(player, ())

    def _people(self, request: str) -> list[Person]:
        people = people_of(self._match, self._membership)
        return [x for x in people if self._open_to(request, x.player)]

    def _kick_choices(self) -> list[HostAction]:
        match, people = self._match, {x.player: x.label() for x in self._people("kick")}
        bots = (x for x in match.players if x.kind != "person" and self._open_to("kick", x.player))
        labels = people | {row.player: standings.labelled(row, 40) for row in bots}
        return [(label, partial(match.kick, player)) for player, label in labels.items()]

    def _hand_over_choices(self) -> list[HostAction]:
        hand_over = self._match.hand_over
        return [(x.label(), partial(hand_over, x.player)) for x in self._people("hand_over")]

    def _mute_choices(self) -> list[HostAction]:
        mute = self._match.mute
        return [(x.label(), partial(mute, x.player, not x.muted)) for x in self._people("mute")]

    def _hint_choices(self) -> list[HostAction]:
        match = self._match
        own = self._own if "allow_hints" in match.may else None
        return [
            (
                standings.labelled(row, 30).rstrip() + ", has hints" * row.hints,
                partial(match.allow_hints, row.player, not row.hints),
            )
            for row in standings.with_distinct_names(match.players)
            if row.player == own or self._open_to("allow_hints", row.player)
        ]

    def _delete_choices(self) -> list[HostAction]:
        delete = self._match.delete_lines
        return [(x.label(), partial(delete, x.player)) for x in self._people("delete_lines")]

    def _cohost_choices(self, party: Party) -> list[HostAction]:
        return [
            (x.label(), partial(party.name_cohost, x.player, x.role != "co-host"))
            for x in self._people("cohost")
        ]

    def _readmit_choices(self, party: Party) -> list[HostAction]:
        removed = (row for row in party.state.removed if self._open_to("readmit", row.player))
        return [(row.name, partial(party.readmit, row.player)) for row in removed]

    async def _new_season(self, party: Party) -> None:
        question = Confirm("Make the leader champion, and start a new season?")
        await self._ask(question, lambda _: self._request(party.new_season()))

    async def _retitle(self, party: Party) -> None:
        question = Ask("A title, such as Friday club", party.state.title or "", may_be_empty=True)
        await self._ask(question, lambda title: self._request(party.set_title(title)))
