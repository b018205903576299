"""The daily deal, the leaderboard, and profiles."""

from collections.abc import Sequence
from functools import partial

from clients.cli.screens.app import Flow, SkippyApp
from clients.cli.screens.club.account import link_device, rename
from clients.cli.screens.club.daily import Archive, DailyBoard
from clients.cli.screens.club.players import History, Leaderboard, ProfilePage
from clients.cli.screens.joining.flows import race, replay
from clients.cli.screens.solo.flows import play
from clients.cli.screens.ui.listing import BATCH, Rows
from clients.cli.screens.ui.notices import Waiting
from clients.sdk import Client, Link
from clients.sdk import club_replies as replies

_attempt = partial(race, settings={"daily": True}, start=True)


async def play_daily(app: SkippyApp) -> Flow | None:
    """Play today's deal unless the player already has, and then show the day's ranking."""
    await app.display_page(Waiting("Connecting…"))
    async with app.session.connect() as client:
        board = await client.club.daily(limit=1)
    if not board.played:
        await _attempt(app)
    # A player who left in mid-attempt sees only the message on how to get back.
    return None if app.farewell else daily


async def daily(app: SkippyApp, day: str | None = None) -> None:
    await app.display_page(Waiting("Fetching the board…"))
    async with app.session.connect() as client:

        async def fetch(offset: int, limit: int) -> tuple[Sequence[replies.AttemptRow], int]:
            more = await client.club.daily(board.day, offset, limit)
            return more.rows, more.total

        outcome: str | None = "fetch"
        while outcome:
            if outcome != "open":
                board = await client.club.daily(day, limit=BATCH)
                rows = Rows(board.rows, board.total, fetch)
            if outcome := await app.show(DailyBoard(board, rows, client.now)):
                await app.visit(_from_daily_board(outcome, board, rows, app.session.address))


def _from_daily_board(
    outcome: str, board: replies.Daily, rows: Rows[replies.AttemptRow], server: str
) -> Flow:
    if outcome == "race":
        return partial(race, settings={"day": board.day}) if board.open else _attempt
    if outcome == "alone":
        return partial(play, seed=board.seed)
    if outcome == "archive":
        return _archive
    if rows.chosen.match:
        return partial(replay, source=Link.parse(rows.chosen.match, server))
    return partial(profile, player=rows.chosen.player)


async def _archive(app: SkippyApp) -> None:
    async with app.session.connect() as client:

        async def fetch(offset: int, limit: int) -> tuple[Sequence[replies.ArchivedDay], int]:
            more = await client.club.archive(offset, limit)
            return more.days, more.total

        days = await Rows.starting(fetch)
        while await app.show(Archive(days)):
            await app.visit(partial(daily, day=days.chosen.day))


async def leaderboard(app: SkippyApp) -> None:
    await app.display_page(Waiting("Fetching the leaderboard…"))
    async with app.session.connect() as client:

        async def fetch(offset: int, limit: int) -> tuple[Sequence[replies.LeaderboardRow], int]:
            more = await client.club.leaderboard(offset, limit)
            return more.rows, more.total

        first = await client.club.leaderboard(limit=BATCH)
        rows = Rows(first.rows, first.total, fetch)
        while await app.show(Leaderboard(rows, first.you)):
            await app.visit(partial(profile, player=rows.chosen.player))


async def profile(app: SkippyApp, player: str | None = None) -> Flow | None:
    """Show a profile: the player's own unless `player` is given."""
    await app.display_page(Waiting("Fetching the profile…"))
    async with app.session.connect() as client:
        found = await client.club.profile(player)
        rivals = Rows(found.rivals)
        while outcome := await app.show(ProfilePage(found, rivals, client)):
            if outcome == "open":
                await app.visit(partial(profile, player=rivals.chosen.player))
            elif outcome == "history":
                await app.visit(partial(_history, client=client, of=found))
            else:
                await app.visit(rename if outcome == "rename" else link_device)
                # Connect anew, since this may be another player now.
                return profile
    return None


async def _history(app: SkippyApp, client: Client, of: replies.Profile) -> None:
    async def fetch(offset: int, limit: int) -> tuple[Sequence[replies.PastMatch], int]:
        more = await client.club.history(of.player, offset, limit)
        return more.matches, more.total

    matches = await Rows.starting(fetch)
    while await app.show(History(matches, of.name)):
        link = Link.parse(matches.chosen.match or "", app.session.address)
        await app.visit(partial(replay, source=link))
