"""Staying with a match from its lobby to its results, and on into its rematches and rounds."""

import asyncio
import contextlib

from clients.cli.tui.app import SkippyApp
from clients.cli.tui.flows.looking_back import fetch_recording, look_back
from clients.cli.tui.match.countdown import Countdown
from clients.cli.tui.match.lobby import Lobby
from clients.cli.tui.match.page import MatchOutcome, stage_of
from clients.cli.tui.match.racing import Racing
from clients.cli.tui.match.results import Results
from clients.cli.tui.match.watching import Watching
from clients.cli.tui.ui.dialogs import Choose
from clients.cli.tui.ui.notices import Notice, Waiting
from clients.cli.tui.ui.words import sentence
from clients.sdk import Client, Refused, Seat, SkippyError, Spectator
from clients.sdk.club_replies import Pairing

Attended = Seat | Spectator

_SECONDS_TO_LEAVE = 2
_REPLACED = """\
Your seat was taken over in another window. Enter takes it back.

For two players on one computer, give each a profile:
skippy join LINK --profile NAME"""


async def start_race(client: Client, **settings: object) -> Seat:
    """A race with no lobby, as against bots."""
    seat = await client.join(await client.create(**settings))
    if seat.phase == "lobby":
        await seat.start()
    return seat


async def attend(
    app: SkippyApp, match: Attended, *, racer: bool = False, pairing: Pairing | None = None
) -> None:
    """A `racer` who has no seat in this match takes one in the next."""
    await _Attendance(app, match, racer or isinstance(match, Seat), pairing).run()


class _Attendance:
    def __init__(
        self, app: SkippyApp, match: Attended, racer: bool, pairing: Pairing | None
    ) -> None:
        self._app = app
        self._client: Client = match.client
        self._racer, self._pairing = racer, pairing
        self._move_to(match)

    def _move_to(self, match: Attended) -> None:
        self._match = match
        # A rematch that began before we came is no reason to hurry past these results.
        self._come_along = not match.next_match

    async def run(self) -> None:
        try:
            while outcome := await self._show_stage():
                try:
                    await self._act(outcome)
                except SkippyError as error:
                    self._come_along = False
                    await self._app.show(Notice(sentence(str(error))))
        finally:
            self._app.farewell = self._farewell()
        if self._match.phase == "lobby":
            await _leave(self._match)

    def _farewell(self) -> str:
        match = self._match
        if isinstance(match, Seat) and stage_of(match) in ("countdown", "racing"):
            return f"Your seat is kept: skippy join {match.link}"
        if match.origin["kind"] == "series":
            return f"The series: {match.link._replace(code=match.origin['ref'], series=True)}"
        return (
            f"The race: {match.link}" if match.starts_at and match.origin["kind"] != "daily" else ""
        )

    async def _show_stage(self) -> MatchOutcome | None:
        app, match = self._app, self._match
        if match.closed:
            if match.closed.code != "replaced":
                raise match.closed
            return "join" if await app.show(Notice(_REPLACED)) else None
        match stage_of(match):
            case "lobby":
                return await app.show(Lobby(match, app.session, self._pairing))
            case "countdown":
                return await app.show(Countdown(match))
            case "results":
                return await app.show(Results(match, come_along=self._come_along))
            case "racing" if isinstance(match, Seat):
                return await app.show(Racing(match, app.session))
        if isinstance(match, Spectator):
            return await app.show(Watching(match, match))
        return await self._watch_the_others(match)

    async def _watch_the_others(self, seat: Seat) -> MatchOutcome | None:
        # With no person left racing, the results are a moment away.
        others = (row for row in seat.players if row.kind == "person" and row.status == "racing")
        if any(others) or len(seat.players) < seat.total:
            with contextlib.suppress(Refused):
                return await self._app.show(Watching(seat, await self._client.watch(seat.code)))
        await self._app.display_page(Waiting("Waiting for the results…"))
        await seat.until(lambda: stage_of(seat) != "watching")
        return "next stage"

    async def _act(self, outcome: MatchOutcome) -> None:
        if outcome == "replay":
            if (code := await self._choose_round()) and await self._replay(code):
                await self._go_on("ghosts", code)
        elif outcome in ("join", "watch"):
            await self._change_sides(racer=outcome == "join")
        elif outcome != "next stage":
            await self._go_on(outcome, self._match.code)

    async def _go_on(self, outcome: MatchOutcome, ghosts: str) -> None:
        await self._app.display_page(Waiting("Setting up the race…"))
        following = await self._enter_next(outcome, ghosts)
        await _leave(self._match)
        self._pairing = None
        self._move_to(following)

    async def _enter_next(self, outcome: MatchOutcome, ghosts: str) -> Attended:
        client, match = self._client, self._match
        if outcome == "bot" and self._pairing:
            return await start_race(client, bots=[self._pairing.bot_level])
        if outcome == "ghosts":
            self._racer = True
            return await client.join(await client.create(ghosts=ghosts))
        if outcome == "next round":
            code = await client.club.next_round(match.origin["ref"])
        else:
            code = match.next_match or await match.rematch()
        return await (client.join if self._racer else client.watch)(code)

    async def _change_sides(self, *, racer: bool) -> None:
        client, match = self._client, self._match
        if not match.closed:
            await match.leave()
        try:
            self._move_to(await (client.join if racer else client.watch)(match.code))
        except Refused:
            self._move_to(await client.watch(match.code))
            raise
        self._racer = racer

    async def _choose_round(self) -> str | None:
        """Which match to replay: this one, unless it is one of several in a series."""
        match = self._match
        if match.origin["kind"] == "series":
            played = (await self._client.club.series(match.origin["ref"])).matches
            if len(played) > 1:
                rounds = [(f"Round {number}", code) for number, code in enumerate(played, start=1)]
                return await self._app.push_screen_wait(Choose("Replay which round?", rounds))
        return match.code

    async def _replay(self, code: str) -> bool:
        match, earlier = self._match, self._match.next_match

        def notice() -> str:
            return "The next race is waiting: q goes there" if match.next_match != earlier else ""

        recording = await fetch_recording(self._client, code)
        return await look_back(self._app, recording, self._client.player, notice=notice)


async def _leave(match: Attended) -> None:
    """A courtesy that is not worth waiting for: the server also copes with those who vanish."""
    with contextlib.suppress(SkippyError, TimeoutError):
        async with asyncio.timeout(_SECONDS_TO_LEAVE):
            if not match.closed:
                await match.leave()
