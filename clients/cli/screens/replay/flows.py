"""Going over a finished match: the replay, its review, and practice from any position."""

import asyncio
from collections.abc import Callable

from clients.cli.screens.app import SkippyApp
from clients.cli.screens.offline.flows import practise
from clients.cli.screens.replay.page import Replay, ReplayOutcome, ToolsFor
from clients.cli.screens.replay.playback import Playback
from clients.cli.screens.replay.recording import Recording
from clients.cli.screens.replay.review import Findings, ReviewPage
from clients.sdk import Client, SkippyError
from engine.race import RecordError, read_record


async def fetch_recording(client: Client, code: str) -> Recording:
    text = await client.record(code)
    try:
        race = await asyncio.to_thread(read_record, text)
    except RecordError as error:
        raise SkippyError(f"the record of {code}: {error}") from None
    is_open = race.info.policy.sealed_until is None or "challenge" in (await client.look(code)).may
    return Recording(race, client.link(code), text, can_be_raced=is_open)


async def show_replay(
    app: SkippyApp,
    recording: Recording,
    player: str = "",
    at: float | None = None,
    notice: Callable[[], str] = str,
    tools: ToolsFor | None = None,
) -> ReplayOutcome | None:
    """Replay from `player`'s board, or the winner's. Returns what the player chose to do next."""
    race = recording.race
    if not race.info.started or not race.seats:
        raise SkippyError("that race never started, so there is nothing to replay")
    playback, findings = await asyncio.to_thread(Playback, race), Findings()
    playback.choose(playback.index_of(player))
    if at is not None:
        playback.seek(at)
        playback.playing = False
    while (outcome := await app.show(Replay(playback, recording, notice, tools))) in (
        "review",
        "practice",
    ):
        playback.playing = False
        if outcome == "practice" or await app.show(ReviewPage(playback, findings)):
            goal, name = playback.goal, playback.timeline.who.name
            await practise(app, playback.run_so_far(), goal, name)
    return outcome
