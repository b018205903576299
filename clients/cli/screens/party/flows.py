"""Resolves a party's link, waits while a party is locked, and lists parties and their races."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from typing import ClassVar, TypeVar

from textual.binding import BindingType

from clients.cli.profile.preferences import recall_list
from clients.cli.screens.app import SkippyApp
from clients.cli.screens.party.recognition import PLAYED_BEFORE, RECOGNISE_KEY
from clients.cli.screens.ui.dialogs import Choose
from clients.cli.screens.ui.notices import Notice
from clients.cli.screens.ui.page import EXPECTED_ERRORS
from clients.cli.screens.ui.standings import with_distinct_names
from clients.cli.screens.ui.words import count, shown
from clients.sdk import Client, Link, Match, Refused, Seat, Spectator
from clients.sdk.club_replies import Series
from race_server.protocol.party import PartyState, RecentParty

Admitted = TypeVar("Admitted")

KNOCK_SECONDS = 2.0
_SECONDS_FOR_OTHER_SERVERS = 3


async def party_of(client: Client, link: Link) -> PartyState | None:
    """The party that has the link's code or plays its series, or None for a match's link."""
    is_match = await client.parties.resolve(link.code) == "match"
    return None if is_match else await client.parties.get(link.code)


async def current_match(client: Client, link: Link) -> Match:
    """The match that a link names, or its party's current match."""
    party = await party_of(client, link)
    if party is None:
        return await client.look(link.code)
    if party.match:
        try:
            return await client.look(party.match)
        except Refused as refusal:
            # A party outlives a match whose log is deleted or damaged.
            if refusal.code not in ("not_found", "damaged"):
                raise
    return await client.look(await client.club.next_round(link.code))


async def seat_or_results(client: Client, code: str) -> Seat | Spectator:
    """A seat, unless the match has finished without this player."""
    seen = await client.look(code)
    missed = seen.phase == "finished" and not seen.seated
    return await (client.watch if missed else client.join)(code)


class _LockedToStrangers(Notice):
    BINDINGS: ClassVar[list[BindingType]] = [RECOGNISE_KEY]
    is_a_member = False

    def action_recognise(self) -> None:
        self.is_a_member = True
        self.leave(True)


async def enter_when_unlocked(
    app: SkippyApp,
    enter: Callable[[], Awaitable[Admitted]],
    instead: Callable[[], Awaitable[Admitted]] | None = None,
    recognise: Callable[[], Awaitable[object]] | None = None,
) -> Admitted | None:
    """Try to `enter` until the host unlocks.

    Meanwhile the player can leave, watch `instead`, or ask the operator to `recognise` them.
    """
    door = None
    while True:
        try:
            return await enter()
        except Refused as refusal:
            if refusal.key not in ("locked", "party_locked"):
                raise
        if door is None:
            text = "The host has locked this race. You get in as soon as it is unlocked."
            text += "\nEnter watches it meanwhile." * bool(instead)
            door = _LockedToStrangers(f"{text}\n\n{PLAYED_BEFORE}") if recognise else Notice(text)
            await app.display_page(door)
        await asyncio.wait([door.outcome], timeout=KNOCK_SECONDS)
        if door.outcome.done():
            if not door.outcome.result():
                return None
            if recognise and isinstance(door, _LockedToStrangers) and door.is_a_member:
                await recognise()
            elif instead:
                return await instead()
            door = None


async def choose_race(app: SkippyApp, group: PartyState | Series) -> str | None:
    """Which to replay: a series' rounds in order, or a party's races, the latest first."""
    played = group.matches
    if len(played) == 1:
        return played[0]
    if isinstance(group, Series):
        rounds = [(f"Round {number}", code) for number, code in enumerate(played, start=1)]
        return await app.push_screen_wait(Choose("Replay which round?", rounds))
    table, earlier, races = with_distinct_names(group.table), len(played) - group.counted, []
    for index, code in enumerate(played):
        label = f"{code}  earlier"
        if (column := index - earlier) >= 0:
            first = [row.name for row in table if row.places[column] == 1]
            label = f"{code}  R{column + 1}" + (f", 1st: {first[0]}" if len(first) == 1 else "")
        races.append((label, code))
    return await app.push_screen_wait(Choose("Replay which race?", races[::-1]))


async def recent_parties(app: SkippyApp) -> list[tuple[str, Link]]:
    """Labels and links, from this server and from the last few on which a party was met."""

    async def ask(server: str) -> list[tuple[str, Link]]:
        async with app.session.connect(server) as client:
            recent, entered = await client.parties.recent(), await client.tournaments.own()
        # Races against bots leave parties of one behind.
        recent.sort(key=lambda party: party.members == 1)
        tournaments: list[tuple[str, Link]] = [
            (
                f"{shown(x.title, 26)}: tournament, {x.tournament}",
                Link(server, x.tournament, "tournament"),
            )
            for x in entered
        ]
        coming = sum(each.phase != "finished" for each in entered)
        parties = [(_label(party), Link(server, party.party, "party")) for party in recent]
        return [*tournaments[:coming], *parties, *tournaments[coming:]]

    async def ask_briefly(server: str) -> list[tuple[str, Link]]:
        with contextlib.suppress(*EXPECTED_ERRORS, TimeoutError):
            async with asyncio.timeout(_SECONDS_FOR_OTHER_SERVERS):
                return await ask(server)
        return []

    found = await ask(app.session.address)
    for more in await asyncio.gather(*map(ask_briefly, recall_list("servers"))):
        # One server can have several addresses.
        found += [each for each in more if all(each[1].code != link.code for _, link in found)]
    return found


def _label(party: RecentParty) -> str:
    name = party.title or ", ".join(party.names) or "Just you"
    there = f"{party.connected} there now" if party.connected else count(party.members, "member")
    there = "a deal to play" if party.deal_due_at else there
    return f"{shown(name, 26)}: {there}, {party.party}"
