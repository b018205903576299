"""One fault run: race, break things, then check."""

import asyncio
import contextlib
import statistics
import time
from random import Random
from typing import NamedTuple

from redis import RedisError

from clients.sdk import SkippyError
from tests.chaos.checker import check, counted_results
from tests.chaos.faults import SECONDS_TO_RECOVER, Faults
from tests.chaos.ledger import Ledger
from tests.chaos.players import Table
from tests.chaos.receiver import FlakyReceiver
from tests.chaos.webhook_checker import check_webhooks, implied_events, missing_events
from tests.support.wire import eventually

RESUME_WITHIN = 2.0


class Outcome(NamedTuple):
    ledger: Ledger
    faults: Faults
    logs: dict[str, list[bytes]]
    receiver: FlakyReceiver | None
    problems: list[str]
    seconds: float

    @property
    def slow_resumes(self):
        return [each for each in self.faults.resumes.get("kill_node", ()) if each > RESUME_WITHIN]

    def report(self):
        ledger, done = self.ledger, self.faults.done
        kinds = ", ".join(f"{count} {kind.replace('_', ' ')}" for kind, count in done.items())
        yield f"{done.total()} faults in {self.seconds:.0f} s: {kinds or 'none'}"
        yield (
            f"{ledger.moves:,} moves acknowledged, in {ledger.actions:,} actions and "
            f"{len(ledger.matches)} matches of {len(ledger.parties)} parties "
            f"and {len(ledger.tournaments)} tournaments; "
            f"{ledger.resent:,} actions sent again, "
            f"{ledger.unavailable:,} answers of `unavailable`"
        )
        if self.receiver:
            posts = self.receiver.posts
            events = {post.headers["webhook-id"] for post in posts}
            refused = len(posts) - len(self.receiver.accepted)
            yield f"{len(events):,} webhooks in {len(posts):,} posts, of which {refused:,} refused"
        for kind, times in self.faults.resumes.items():
            yield (
                f"resumed on the other node after {kind.replace('_', ' ')}: {len(times)} clients, "
                f"median {statistics.median(times):.2f} s, slowest {max(times):.2f} s"
            )
        yield from self.problems[:20]
        yield f"{len(self.problems)} problems" if self.problems else "nothing lost or doubled"


async def fault_run(
    deployment,
    *,
    seed,
    faults,
    moves,
    tables=1,
    only=None,
    seconds=None,
    progress=None,
    **play,
):
    """Race until both counts are reached, with the faults spread evenly over the moves.

    The seed fixes the faults, their order and the players' choices, but not the timing. `only`
    names the kinds of fault to use, and after `seconds` no more are begun.
    `play` goes to each `Table`.
    """
    started, random, ledger = time.monotonic(), Random(seed), Ledger()
    async with deployment:
        urls = [node.front.url for node in deployment.nodes]
        playing = [Table(ledger, urls, random.random(), **play) for _ in range(tables)]
        trouble = deployment.faults(deployment, playing, random, only)
        async with asyncio.TaskGroup() as group:
            races = [group.create_task(table.run()) for table in playing]
            if deployment.broken:
                group.create_task(_stop_at_damage(ledger, deployment, races))
            try:
                for number in range(1, faults + 2):
                    await _play_until(ledger, playing, moves * number // (faults + 1))
                    late = seconds and time.monotonic() - started > seconds
                    if ledger.surprises or number > faults or late:
                        break
                    await trouble.next()
                    if progress:
                        progress(number, ledger.moves)
                for table in playing:
                    table.winding_up = True
                await asyncio.wait_for(asyncio.wait(races), SECONDS_TO_RECOVER)
                if not ledger.surprises:
                    await _results_counted(ledger, deployment)
            except (TimeoutError, RuntimeError, RedisError, SkippyError) as error:
                where = [(x.code, x.phase, x.live) for table in playing for x in table.entered]
                ledger.surprises.append(f"stalled at {trouble.latest}: {error!r} in {where}")
                for race in races:
                    race.cancel()
        logs, receiver = deployment.logs(), deployment.receiver
        of_webhooks = await _audit(receiver, logs) if receiver and not ledger.surprises else ()
    problems = [*ledger.surprises, *check(ledger, logs), *of_webhooks, *deployment.tracebacks()]
    return Outcome(ledger, trouble, logs, receiver, problems, time.monotonic() - started)


async def _play_until(ledger, tables, moves):
    """Also waits for everyone to have recovered, so that the next fault meets moves under way."""
    moves = max(moves, ledger.moves + 10)

    def reached():
        recovered = all(match.live for table in tables for match in table.entered)
        return ledger.surprises or (ledger.moves >= moves and recovered)

    await eventually(reached)


async def _stop_at_damage(ledger, deployment, races):
    """A match whose log is damaged never finishes, so its players would wait in vain."""
    while (await asyncio.wait(races, timeout=0.2))[1]:
        if any("a log can't be read" in node.server.output for node in deployment.nodes):
            ledger.surprises.append("a node found a log damaged")
            for race in races:
                race.cancel()
            return


async def _audit(receiver, logs):
    """Waits for the last webhooks, and gives what is wrong with all of them."""
    receiver.winding_up, implied = True, implied_events(logs)
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(SECONDS_TO_RECOVER):
            while missing_events(implied, receiver.accepted):
                await asyncio.sleep(0.2)
    return check_webhooks(implied, receiver.posts, receiver.accepted)


async def _results_counted(ledger, deployment):
    async with asyncio.timeout(SECONDS_TO_RECOVER):
        while ledger.matches.keys() - counted_results(deployment.logs()).keys():
            await asyncio.sleep(0.2)
