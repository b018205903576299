"""Takes a player through a tournament: the bracket, and each heat to race, watch or replay."""

import asyncio
import contextlib
from collections.abc import Awaitable

from clients.cli.screens.app import SkippyApp
from clients.cli.screens.match.flows import follow_heat
from clients.cli.screens.match.heat import HeatResults
from clients.cli.screens.party.recognition import be_recognised
from clients.cli.screens.replay.flows import fetch_recording, show_replay
from clients.cli.screens.tournament.page import Bracket
from clients.cli.screens.ui.notices import Notice
from clients.cli.screens.ui.page import Page
from clients.cli.screens.ui.words import sentence, shown
from clients.sdk import Client, Link, Refused, Seat, SkippyError
from clients.sdk.tournament import Tournament

# This many milliseconds before a heat starts, a player is taken to it from any page.
_LAST_CALL = 4000
_CHECK_SECONDS = 0.2


async def open_if_tournament(app: SkippyApp, client: Client, link: Link) -> bool:
    """Open the tournament if the link is to one or to one of its heats. Otherwise return False."""
    code, heat = None, ""
    # A wrong code is reported by the caller, which tries it as a match next.
    with contextlib.suppress(Refused):
        if (kind := await client.parties.resolve(link.code)) == "tournament":
            code = link.code
        elif kind == "match":
            code, heat = (await client.look(link.code)).tournament, link.code
    if code is None:
        return False
    try:
        await _TournamentFlow(app, client, await client.tournaments.follow(code)).run(heat)
    finally:
        app.farewell = f"The tournament: {client.link(code, 'tournament')}"
    return True


class _TournamentFlow:
    """Each step gives the code of the heat to go to, "" for the bracket, or None to leave."""

    def __init__(self, app: SkippyApp, client: Client, tournament: Tournament) -> None:
        self._app, self._client, self._tournament = app, client, tournament
        self._visited: set[str] = set()
        self._shown_heat = ""
        self._seat: Seat | None = None
        # The player's other tournaments, and those of their heats that the player was told of.
        self._others: list[Tournament] = []
        self._announced: set[str] = set()

    async def run(self, heat: str | None) -> None:
        with contextlib.suppress(SkippyError):
            for own in await self._client.tournaments.own():
                if own.phase != "finished" and own.tournament != self._tournament.code:
                    self._others.append(await self._client.tournaments.follow(own.tournament))
        # A player may watch their own heat only once they are done in it, and then needs no call.
        heats = (x for other in self._others for each in other.state.rounds for x in each)
        self._visited.update(x.match for x in heats if x.match and "watch" in x.may)
        while heat is not None:
            self._shown_heat, self._seat = heat, None
            self._visited.add(heat)
            heat = await self._until_a_heat_is_due(
                self._open(heat) if heat else self._show_bracket()
            )

    async def _until_a_heat_is_due(self, step: Awaitable[str | None]) -> str | None:
        doing = asyncio.ensure_future(step)
        try:
            while not (await asyncio.wait([doing], timeout=_CHECK_SECONDS))[0]:
                if heat := self._heat_due(self._tournament) or self._heat_due_elsewhere():
                    self._app.bell()
                    return heat
            return doing.result()
        finally:
            doing.cancel()
            await asyncio.wait([doing])

    def _heat_due_elsewhere(self) -> str | None:
        """Go over to another tournament's heat. A player who is in a race is only told of it."""
        seat = self._seat
        is_busy = seat and seat.phase != "finished" and seat.you.status == "racing"
        for other in self._others:
            if (heat := self._heat_due(other)) and not is_busy:
                self._others[self._others.index(other)] = self._tournament
                self._tournament = other
                return heat
            if heat and heat not in self._announced and isinstance(self._app.screen, Page):
                self._announced.add(heat)
                self._app.bell()
                self._app.screen.tell(f"Your heat in {shown(other.latest.title, 30)} is open too.")
        return None

    def _heat_due(self, tournament: Tournament) -> str | None:
        """The heat to go to now. Results can be read until the last call, and a lobby left."""
        where = tournament.latest
        if where.match is None or where.match == self._shown_heat:
            return None
        left = (where.starts_by or 0) - self._client.now()
        if where.match in self._visited:
            return where.match if _LAST_CALL / 2 < left < _LAST_CALL else None
        reading = any(isinstance(page, HeatResults) for page in self._app.screen_stack)
        return None if reading and left > _LAST_CALL else where.match

    async def _show_bracket(self) -> str | None:
        # Which heats can be opened changes when the player is done in their own.
        with contextlib.suppress(SkippyError):
            await self._tournament.refresh()
        page = Bracket(self._client, self._tournament)
        outcome = await self._app.show(page)
        if outcome == "recognise":
            client, code = self._client, self._tournament.code
            if await be_recognised(self._app, client, code):
                # The server stops the pushes of a connection that becomes another player.
                self._tournament = await client.tournaments.follow(code)
            return ""
        if outcome == "open":
            heat = page.rows.chosen.heat
            return (heat and heat.match) or ""
        return outcome and self._heat_now()

    def _heat_now(self) -> str:
        return self._tournament.latest.match or self._tournament.latest.watch or ""

    async def _open(self, code: str) -> str:
        app, client, tournament = self._app, self._client, self._tournament
        try:
            seen = await client.look(code)
            if seen.phase == "finished" and seen.seed and seen.starts_at:
                recording = await fetch_recording(client, code)
                await show_replay(app, recording._replace(can_be_raced=False), client.player)
                return ""
            await tournament.refresh()
            if tournament.latest.match == code:
                self._seat = await client.join(code)
            match = self._seat or await client.watch(code)
            return self._heat_now() if await follow_heat(app, match, tournament) else ""
        except SkippyError as error:
            await app.show(Notice(sentence(str(error))))
            return ""
