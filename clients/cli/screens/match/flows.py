"""Shows the page for each stage of a match, from lobby to results, and then the next match."""

import asyncio
import contextlib
from collections.abc import Awaitable
from functools import partial

from clients.cli.screens.app import SkippyApp
from clients.cli.screens.match.countdown import Countdown
from clients.cli.screens.match.deals import DealsPage
from clients.cli.screens.match.heat import HeatLobby, HeatResults
from clients.cli.screens.match.lobby import Lobby
from clients.cli.screens.match.page import MatchOutcome, MatchPage, stage_of
from clients.cli.screens.match.party_page import PartyPage
from clients.cli.screens.match.racing import Racing
from clients.cli.screens.match.results import Results
from clients.cli.screens.match.watching import Watching
from clients.cli.screens.party.flows import choose_race, current_match, seat_or_results
from clients.cli.screens.party.host_tools import HostTools
from clients.cli.screens.party.invite import invite_of
from clients.cli.screens.party.membership import Membership
from clients.cli.screens.party.recognition import be_recognised
from clients.cli.screens.replay.flows import fetch_recording, show_replay
from clients.cli.screens.ui.notices import Notice, Waiting
from clients.cli.screens.ui.words import sentence
from clients.sdk import Client, Refused, Seat, SkippyError, Spectator
from clients.sdk.club_replies import Pairing
from clients.sdk.tournament import Tournament

FollowedMatch = Seat | Spectator

_SECONDS_TO_LEAVE = 2
_REPLACED = """\
Your seat was taken over in another window. Enter takes it back.

For two players on one computer, give each a profile:
skippy join LINK --profile NAME"""


async def start_race(client: Client, **settings: object) -> Seat:
    """Create a race and start it at once, as for a race against bots."""
    seat = await client.join(await client.create(**settings))
    if seat.phase == "lobby":
        await seat.start()
    return seat


async def race_ghosts(client: Client, code: str) -> Seat:
    """A seat against a match's ghosts: in the attempt that counts, if that is still running."""
    attempt = (await client.club.challenge(code, limit=1)).attempt
    return await client.join(attempt or await client.create(ghosts=code))


async def follow_match(
    app: SkippyApp, match: FollowedMatch, *, racer: bool = False, pairing: Pairing | None = None
) -> None:
    """Show a match until the player leaves. A `racer` with no seat in it takes one in the next."""
    await _MatchFlow(app, match, racer or isinstance(match, Seat), pairing).run()


async def follow_heat(app: SkippyApp, match: FollowedMatch, tournament: Tournament) -> bool:
    """True if the player goes on to the next heat, and False if back to the bracket."""
    try:
        return await _MatchFlow(app, match, isinstance(match, Seat), None, tournament).run()
    finally:
        if stage_of(match) not in ("countdown", "racing"):
            await _leave(match)


class _MatchFlow:
    def __init__(
        self,
        app: SkippyApp,
        match: FollowedMatch,
        racer: bool,
        pairing: Pairing | None,
        tournament: Tournament | None = None,
    ) -> None:
        self._app, self._tournament, self._live = app, tournament, match.phase != "finished"
        self._client: Client = match.client
        self._membership, self._pairing = Membership(racer), pairing
        self._onlooker: Spectator | None = None
        self._move_to(match)

    def _move_to(self, match: FollowedMatch) -> None:
        self._match = match
        # If the rematch began before the player arrived, let them read these results first.
        self._follow_rematch = not match.next_match

    async def run(self, *, until_results: bool = False) -> bool:
        """True if it ends because a tournament goes on to another heat."""
        try:
            while not (until_results and stage_of(self._match) == "results") and (
                outcome := await self._show_stage()
            ):
                if self._tournament and outcome == "next round":
                    return True
                try:
                    await self._act(outcome)
                except SkippyError as error:
                    self._follow_rematch = False
                    await self._app.show(Notice(sentence(str(error))))
        finally:
            self._app.farewell = self._farewell()
        if self._match.phase == "lobby":
            await _leave(self._match)
        return False

    def _farewell(self) -> str:
        match, hosted = self._match, self._app.session.hosted
        # This is printed on exit, after any tunnel that this window opened has closed.
        has_tunnel = bool(hosted and hosted.tunnel)
        if isinstance(match, Seat) and stage_of(match) in ("countdown", "racing"):
            link = match.link._replace(server=hosted.url) if hosted and has_tunnel else match.link
            return f"Your seat is kept: skippy join {link}"
        if has_tunnel:
            return "The shared link has closed with this window."
        if (invite := invite_of(match)) != match.link:
            if invite.server.endswith(".trycloudflare.com/"):
                return f"The same link works until the host stops sharing: {invite}"
            return f"The same link works next time: {invite}"
        return (
            f"The race: {match.link}" if match.starts_at and match.origin["kind"] != "daily" else ""
        )

    async def _show(self, page: MatchPage) -> MatchOutcome | None:
        page.membership = self._membership
        return await self._app.show(page)

    async def _show_waiting(self, text: str) -> None:
        """Show a waiting page, unless that would interrupt a player who is typing in the chat."""
        if not self._membership.typing:
            await self._app.display_page(Waiting(text))

    async def _show_stage(self) -> MatchOutcome | None:
        app, match = self._app, self._match
        if match.closed:
            if match.closed.code != "replaced":
                raise match.closed
            return "join" if await app.show(Notice(_REPLACED)) else None
        match stage_of(match):
            case "lobby" if self._tournament:
                return await self._show(HeatLobby(match, app.session, self._tournament))
            case "results" if self._tournament:
                return await self._show(HeatResults(match, self._tournament, live=self._live))
            case "lobby":
                return await self._show(Lobby(match, app.session, self._pairing))
            case "countdown":
                return await self._show(Countdown(match))
            case "results":
                return await self._show(Results(match, follow_rematch=self._follow_rematch))
            case "racing" if isinstance(match, Seat):
                return await self._show(Racing(match, app.session))
        if isinstance(match, Spectator):
            return await self._show(Watching(match, match))
        return await self._watch_the_others(match)

    async def _watch_the_others(self, seat: Seat) -> MatchOutcome | None:
        # With no person left racing, the results are a moment away.
        others = (row for row in seat.players if row.kind == "person" and row.status == "racing")
        if any(others) or len(seat.players) < seat.total:
            with contextlib.suppress(Refused):
                self._onlooker = await self._client.watch(seat.code)
                return await self._show(Watching(seat, self._onlooker))
        await self._show_waiting("Waiting for the results…")
        await seat.until(lambda: stage_of(seat) != "watching")
        return "next stage"

    async def _act(self, outcome: MatchOutcome) -> None:
        if outcome == "evening":
            await self._act(await self._show(PartyPage(self._match)) or "next stage")
        elif outcome == "deals":
            await self._visit_deals()
        elif outcome in ("replay", "replays"):
            if ghosts := await self._until_the_start(self._replay(any_race=outcome == "replays")):
                await self._continue("ghosts", ghosts)
        elif outcome == "recognise":
            await self._become_a_member_again()
        elif outcome in ("join", "watch"):
            await self._change_sides(racer=outcome == "join")
        elif outcome != "next stage":
            await self._continue(outcome, self._match.code)

    async def _visit_deals(self) -> None:
        page = DealsPage(self._match)
        while (outcome := await self._show(page)) in ("posted deal", "replay"):
            if outcome == "replay":
                if ghosts := await self._until_the_start(self._replay_attempt(page.replayed)):
                    await self._continue("ghosts", ghosts)
                    return
            elif page.chosen:
                await self._play_deal(page.chosen)
            if self._match.closed or (
                isinstance(self._match, Seat) and self._match.phase in ("countdown", "racing")
            ):
                return
            page = DealsPage(self._match, page.chosen)
        if outcome == "recognise":
            await self._act(outcome)

    async def _replay_attempt(self, code: str) -> str | None:
        """Gives the code back if the player wants to race its ghosts."""
        recording = await fetch_recording(self._client, code)
        outcome = await show_replay(self._app, recording, self._client.player)
        return code if outcome == "ghosts" else None

    async def _play_deal(self, deal: str) -> None:
        """The player leaves the party's lobby meanwhile, so that it does not start with them."""
        client, party = self._client, self._membership.party
        if party is None:
            return
        await self._show_waiting("Setting up the race…")
        seat = await client.join(await party.play_deal(deal))
        if seat.phase == "lobby":
            await seat.start()
        left = self._match
        await _leave(left)
        await _MatchFlow(self._app, seat, True, None).run(until_results=True)
        if stage_of(seat) == "results":
            await _leave(seat)
        seen = await client.look(party.state.match or left.code)
        sits = (
            self._membership.racer and "join" in seen.may and (seen.seated or seen.phase == "lobby")
        )
        self._move_to(await (client.join if sits else client.watch)(seen.code))

    async def _become_a_member_again(self) -> None:
        client, party = self._client, self._match.party
        if party and await be_recognised(self._app, client, party):
            seen = await current_match(client, client.link(party, "party"))
            self._membership.racer, self._onlooker = True, None
            self._move_to(await seat_or_results(client, seen.code))

    async def _continue(self, outcome: MatchOutcome, ghosts: str) -> None:
        await self._show_waiting("Setting up the race…")
        following = await self._enter_next(outcome, ghosts)
        for old in (self._onlooker, self._match):
            if old and old.code != following.code:
                await _leave(old)
        self._pairing = self._onlooker = None
        self._move_to(following)

    async def _enter_next(self, outcome: MatchOutcome, ghosts: str) -> FollowedMatch:
        client = self._client
        if outcome == "bot" and self._pairing:
            return await start_race(client, bots=[self._pairing.bot_level])
        if outcome == "ghosts":
            self._membership.racer = True
            return await race_ghosts(client, ghosts)
        enter = partial(seat_or_results, client) if self._membership.racer else client.watch
        entered = await enter(await self._next_code(next_round=outcome == "next round"))
        # News of the party can be late, so the match that was entered may have a later one.
        while later := entered.next_match:
            await _leave(entered)
            entered = await enter(later)
        return entered

    async def _next_code(self, *, next_round: bool) -> str:
        """The latest match that is known to follow this one, or else a new one."""
        client, match, party = self._client, self._match, self._membership.party
        if party and party.state.match and party.state.match != match.code:
            return party.state.match
        if party and not party.state.rounds:
            return await party.next_match()
        if next_round:
            return await client.club.next_round(match.origin["ref"])
        return await match.rematch()

    async def _change_sides(self, *, racer: bool) -> None:
        client, match = self._client, self._match
        if not match.closed:
            await match.leave()
        try:
            self._move_to(await (client.join if racer else client.watch)(match.code))
        except Refused:
            self._move_to(await client.watch(match.code))
            raise
        self._membership.racer = racer

    async def _until_the_start(self, activity: Awaitable[str | None]) -> str | None:
        """Run `activity`, such as a replay opened from a lobby, until the race starts."""
        match = self._match
        if match.phase != "lobby":
            return await activity
        doing = asyncio.ensure_future(activity)

        def interrupt() -> None:
            if stage_of(match) != "lobby" and not doing.cancelling() and doing.cancel():
                self._app.bell()

        stop_following = match.on_change(interrupt)
        try:
            await asyncio.wait([doing])
        finally:
            stop_following()
            doing.cancel()
        return None if doing.cancelled() else doing.result()

    async def _replay(self, *, any_race: bool) -> str | None:
        """Replay this match, or one of its series or party. Gives its code if it is to be raced."""
        app, client, match, state = self._app, self._client, self._match, self._membership.state
        code: str | None = match.code
        if any_race and state:
            code = await choose_race(app, state)
        elif match.origin["kind"] == "series" and match.origin["ref"]:
            series = await client.club.series(match.origin["ref"])
            code = await choose_race(app, series) if series.matches else code
        if code is None:
            return None
        earlier = match.next_match

        def notice() -> str:
            return "The next race is waiting: q goes there" if match.next_match != earlier else ""

        recording = await fetch_recording(client, code)
        tools = partial(HostTools, match=match, membership=self._membership)
        outcome = await show_replay(app, recording, client.player, notice=notice, tools=tools)
        return code if outcome else None


async def _leave(match: FollowedMatch) -> None:
    """Tell the server that the player has left, without waiting long: it notices anyway."""
    with contextlib.suppress(SkippyError, TimeoutError):
        async with asyncio.timeout(_SECONDS_TO_LEAVE):
            if not match.closed:
                await match.leave()
