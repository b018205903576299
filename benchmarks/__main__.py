"""Measure the server against its targets, and print the tables of docs/performance.md.

Exits with status 1 if a turn fails, or a target is missed or not run.
"""

import argparse
import asyncio
import gc
import json
import os
import platform
import re
import sys
import tempfile
import traceback
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path
from time import perf_counter

import uvloop

from benchmarks import release, report
from benchmarks.load.player import Sample
from benchmarks.servers import GENERATOR_CORES, PEERS
from benchmarks.suites import SUITES
from benchmarks.suites.suite import MESSAGES, PATCHES, RELEASE, Effort, Round
from race_server.process.listening import allow_many_files

_TURN_SECONDS = 240
_USUAL_SUITES = [name for name in SUITES if name != "stalls"]


async def run_suite(name: str, rounds: int, effort: Effort, file: Path) -> None:
    """Run a suite's rounds, and save them in `file`.

    Each round begins with the next contender, so that none always follows the same one.
    """
    suite, done = SUITES[name], list[Round]()
    async with AsyncExitStack() as stack:
        contenders = await suite.prepare(effort, stack)
        if not (names := list(filter(effort.includes, contenders))):
            sys.exit(f"--only matches no contender of {name}")
        for number in range(rounds):
            first = 0 if suite.cases else number % len(names)
            samples: Round = {}
            for contender in names[first:] + names[:first]:
                if number and contender in suite.first_round_only:
                    continue
                title = f"{name}, round {number + 1}, {contender}"
                samples[contender] = await take_turn(title, contenders[contender])
            done.append(samples)
            await asyncio.to_thread(file.write_text, json.dumps(done, indent=1))


async def take_turn(title: str, turn: Callable[[], Awaitable[Sample]]) -> Sample:
    """Log all the turn's figures. If it fails, the sample is empty and the run goes on."""
    gc.collect()
    began = perf_counter()
    try:
        async with asyncio.timeout(_TURN_SECONDS):
            sample = await turn()
    except Exception:
        log(f"{title} failed:\n{traceback.format_exc()}")
        return {}
    figures = ", ".join(f"{name} {report.number(value)}" for name, value in sample.items())
    log(f"{title} ({perf_counter() - began:.0f} s): {figures}")
    return sample


def log(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def publish(folder: Path, names: list[str], partial: bool) -> bool:
    """Report on every suite in the folder, print those named, and tell whether they passed."""
    files = {name: folder / f"{name}.json" for name in SUITES}
    saved = {name: json.loads(file.read_text()) for name, file in files.items() if file.exists()}
    (folder / "report.md").write_text(report.markdown(saved), encoding="utf-8")
    results = {name: saved[name] for name in names}
    print(report.markdown(results), end="")
    return report.passes(results, partial=partial)


def unpacked(commit: str | None, folder: Path) -> Path | None:
    """Unpack the commit to compare with. Only one that was asked for by name has to exist."""
    try:
        release.unpack(commit or release.LAST_RELEASE, folder)
    except release.MissingCommitError as error:
        problem = (
            f"Commit {commit or release.LAST_RELEASE} can't be unpacked ({error}). "
            "In a shallow clone, `git fetch --unshallow` gets the history."
        )
        if commit:
            sys.exit(problem)
        log(f"{problem} Running without the release.")
        return None
    return folder


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.IGNORECASE)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r} is no regular expression: {error}") from None


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"{', '.join(SUITES)}; else all but stalls")
    parser.add_argument("--rounds", type=int, help="in place of each suite's own number")
    parser.add_argument("--scale", type=float, default=1, help="below 1, a smaller trial run")
    parser.add_argument("--out", type=Path, default=Path("bench-results"), help="the results")
    parser.add_argument(
        "--only",
        type=pattern,
        metavar="REGEX",
        help="run only these contenders, as in 'skippy|release', or these cases of stalls",
    )
    parser.add_argument(
        "--release", metavar="COMMIT", help=f"compare with this, not {release.LAST_RELEASE}"
    )
    args = parser.parse_args()
    args.suites = args.suites or _USUAL_SUITES
    if unknown := [name for name in args.suites if name not in SUITES]:
        parser.error(f"{unknown[0]!r} is no suite: use any of {', '.join(SUITES)}")
    if (args.rounds is not None and args.rounds < 1) or not 0 < args.scale <= 1:
        parser.error("--rounds must be 1 or more, and --scale above 0 and at most 1")
    if sys.platform != "linux":
        parser.error("it reads other processes' CPU time and memory as only Linux allows")
    rivals = {row.against or "" for name in args.suites for row in SUITES[name].rows}
    needs_node = any(map(Effort(only=args.only).includes, {MESSAGES, PATCHES} & rivals))
    if needs_node and not (PEERS / "node_modules").exists():
        parser.error("run `npm ci` in benchmarks/peers first, or leave Colyseus out with --only")
    return args


def main() -> int:
    args, began = arguments(), perf_counter()
    allow_many_files()
    os.sched_setaffinity(0, GENERATOR_CORES)
    # A collection in the load generator would show as a slow answer, so it collects between turns.
    gc.freeze()
    gc.disable()
    args.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        effort = Effort(args.scale, only=args.only)
        if effort.includes(RELEASE):
            effort = effort._replace(release=unpacked(args.release, Path(folder)))
        for name in args.suites:
            rounds = args.rounds or SUITES[name].rounds
            uvloop.run(run_suite(name, rounds, effort, args.out / f"{name}.json"))
    machine = f"Python {platform.python_version()}, {os.cpu_count()} {platform.machine()} cores"
    log(f"It took {perf_counter() - began:.0f} s, with {machine}.\n")
    return 0 if publish(args.out, args.suites, partial=bool(args.only)) else 1


if __name__ == "__main__":
    sys.exit(main())
