"""Playing a strategy file in a race on a server."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from clients.cli.commands.arena.strategy import Forfeit, Player, Strategy
from clients.sdk import Client, Link, Seat, SkippyError

_SECONDS_TO_LEAVE = 2


async def race_live(
    strategy: Strategy, link: Link, pace: float, say: Callable[[str], None]
) -> None:
    """Join as a new bot, play with `pace` seconds before each move, and `say` how it goes.

    The file is loaded first, so one that is broken takes no seat.
    """
    async with (
        strategy.playing() as player,
        Client(link.server, name=strategy.name, bot=True) as client,
    ):
        seat = await _take_seat(client, link)
        try:
            say(f"{seat.you.name} is in {seat.link}, and ready.")
            await seat.until(lambda: seat.phase in ("racing", "finished"))
            await _play(player, seat, pace, say)
            await seat.until(lambda: seat.phase == "finished")
        except asyncio.CancelledError:
            # Otherwise the others would wait for an empty seat.
            with suppress(SkippyError, TimeoutError):
                await asyncio.wait_for(seat.leave(), _SECONDS_TO_LEAVE)
            raise
        if not seat.dealt:
            raise SkippyError("the race ended before it started")
        say(f"Place {seat.you.place} of {seat.total}, with {seat.you.home} cards home.")


async def _take_seat(client: Client, link: Link) -> Seat:
    if link.challenge:
        seat = await client.join(await client.create(ghosts=link.code, countdown=0))
        await seat.start()
        return seat
    seat = await client.join(await _current_match(client, link.code))
    if seat.phase == "lobby":
        await seat.ready()
    return seat


async def _current_match(client: Client, code: str) -> str:
    match await client.parties.resolve(code):
        case "party":
            return (await client.parties.get(code)).match or await client.club.next_round(code)
        case "series":
            return (await client.club.series(code)).match or await client.club.next_round(code)
        case _:
            return code


async def _play(player: Player, seat: Seat, pace: float, say: Callable[[str], None]) -> None:
    try:
        while seat.racing:
            await asyncio.sleep(pace)
            board = seat.board
            move = await player.choose(board)
            # Meanwhile the race may have ended, or the server may have taken moves back.
            if seat.racing and seat.board == board:
                seat.play(move)
                await seat.settled()  # a drawn card is face down until then
                if seat.refusal and seat.refusal.code == "limit":
                    raise Forfeit(f"was stopped: {seat.refusal.message}")
    except Forfeit as forfeit:
        if seat.racing:
            say(f"{seat.you.name} resigns. It {forfeit}")
            await seat.resign()
