"""The ways into a match: creating it, joining it, watching it and replaying it."""

import contextlib
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from clients.cli.screens.app import Flow, SkippyApp
from clients.cli.screens.joining.challenge import Ranking
from clients.cli.screens.match.flows import follow_match, start_race
from clients.cli.screens.party.flows import (
    choose_race,
    current_match,
    enter_when_unlocked,
    party_of,
    seat_or_results,
)
from clients.cli.screens.party.recognition import (
    be_recognised,
    may_be_a_stranger,
    offer_to_namesake,
)
from clients.cli.screens.replay.flows import fetch_recording, show_replay
from clients.cli.screens.replay.recording import Moment, Recording
from clients.cli.screens.tournament.flows import open_if_tournament
from clients.cli.screens.ui.listing import BATCH, Rows
from clients.cli.screens.ui.notices import Waiting
from clients.sdk import Client, Link, Refused, SkippyError
from clients.sdk.club_replies import AttemptRow, ChallengeBoard
from engine.race import Race, RaceLimits, ranked

_START = Moment()


async def race(app: SkippyApp, settings: Mapping[str, Any], *, start: bool = False) -> None:
    """Create a race or a series, and join it."""
    await app.display_page(Waiting("Setting up the race…"))
    async with app.session.connect() as client:
        if start:
            await follow_match(app, await start_race(client, **settings))
        else:
            await follow_match(app, await client.join(await client.create(**settings)))


async def quick_race(app: SkippyApp) -> None:
    await app.display_page(Waiting("Looking for a race…"))
    async with app.session.connect() as client:
        pairing = await client.club.quick()
        await follow_match(app, await client.join(pairing.match), pairing=pairing)


async def race_recorded(app: SkippyApp, race: Race, *, own: bool = False) -> None:
    """Race the players of a game that no server has: the server keeps it first.

    It goes on the player's profile only if it is their `own`.
    """
    await app.display_page(Waiting("Setting up the race…"))
    runs = [
        {"name": seat.who.name, "steps": seat.run.steps(), "goal": seat.goal}
        for seat in ranked(race)[: RaceLimits().scripted_players]
        if seat.run.moves
    ]
    async with app.session.connect() as client:
        seed, terms = race.info.deal.seed, race.info.settings
        kept = await client.keep(seed, runs, terms.goal, own=own, rank_by=terms.rank_by)
        await follow_match(app, await client.join(await client.create(ghosts=kept)))


async def join(app: SkippyApp, link: Link) -> None:
    """Take a seat, take it back, take up a challenge, or see the results of a finished race."""
    await app.display_page(Waiting("Joining…"))
    async with app.session.connect(link.server) as client:
        if not link.challenge and await open_if_tournament(app, client, link):
            return
        if link.challenge:
            board = await client.club.challenge(link.code, limit=BATCH)
            untaken = board.total and all(row.original for row in board.rows) and not board.attempt
            if not (untaken or await _wants_to_race(app, client, board)):
                return
            link = client.link(board.attempt or await client.create(ghosts=link.code))
        recognise = None
        if may_be_a_stranger(client):
            recognise = partial(be_recognised, app, client, link.code)
            # Whatever keeps the player out is met again, and shown, below.
            with contextlib.suppress(Refused):
                await offer_to_namesake(app, client, await party_of(client, link))
        look = partial(current_match, client, link)
        if seen := await enter_when_unlocked(app, look, recognise=recognise):
            seat = partial(seat_or_results, client, seen.code)
            if match := await enter_when_unlocked(
                app, seat, instead=partial(client.watch, seen.code)
            ):
                await follow_match(app, match, racer=True)


async def _wants_to_race(app: SkippyApp, client: Client, board: ChallengeBoard) -> bool:
    """Show a challenge's ranking."""

    async def fetch(offset: int, limit: int) -> tuple[Sequence[AttemptRow], int]:
        more = await client.club.challenge(board.match, offset, limit)
        return more.rows, more.total

    return await app.show(Ranking(board, Rows(board.rows, board.total, fetch))) == "race"


async def watch(app: SkippyApp, link: Link) -> None:
    await app.display_page(Waiting("Connecting…"))
    async with app.session.connect(link.server) as client:
        if await open_if_tournament(app, client, link):
            return
        if not (seen := await enter_when_unlocked(app, partial(current_match, client, link))):
            return
        if any(row.player == client.player and row.status == "racing" for row in seen.players):
            raise SkippyError(
                "you are racing in this match: take your seat with skippy join, "
                "or watch as someone else with --profile NAME"
            )
        await follow_match(app, await client.watch(seen.code))


async def replay(app: SkippyApp, source: Link | Race, moment: Moment = _START) -> Flow | None:
    if isinstance(source, Race):
        wants_ghosts = await show_replay(app, Recording(source))
        return partial(race_recorded, race=source) if wants_ghosts else None
    await app.display_page(Waiting("Fetching the match…"))
    async with app.session.connect(source.server) as client:
        if source.tournament:
            return partial(watch, link=source)
        code: str | None = source.code
        if party := await party_of(client, source):
            if not party.matches:
                return partial(watch, link=source)
            code = await choose_race(app, party)
        if code is None:
            return None
        recording = await fetch_recording(client, code)
        present = source if party else await _current_link(client, source)
    recording = recording._replace(leads_on=present is not None)
    outcome = await show_replay(app, recording, moment.player or client.player, moment.at)
    if outcome == "present" and present:
        return partial(join, link=present)
    return partial(join, link=Link(source.server, code, "challenge")) if outcome else None


async def _current_link(client: Client, old: Link) -> Link | None:
    """A link to a finished match's party or rematch, if this player may see it."""
    with contextlib.suppress(Refused):
        seen = await client.look(old.code)
        if code := seen.party or seen.next_match:
            return Link(old.server, code)
    return None
