"""Measure the server against its targets. Exits with status 1 if one is missed or not run."""

import argparse
import asyncio
import gc
import json
import os
import platform
import re
import sys
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

import uvloop

from benchmarks import release, report
from benchmarks.chart import chart
from benchmarks.servers import DRIVER_CORES, PEERS
from benchmarks.suites import SUITES, rooms
from benchmarks.suites.suite import Effort, Round
from race_server.process.listening import allow_many_files

_TURN_SECONDS = 900


async def run_suite(name: str, rounds: int, effort: Effort, file: Path) -> None:
    """Run a suite's rounds, and save them in `file`.

    Each round begins with the next contender, so that none always follows the same one.
    """
    suite, done = SUITES[name], list[Round]()
    async with AsyncExitStack() as stack:
        contenders = await suite.prepare(effort, stack)
        if not (names := list(filter(effort.includes, contenders))):
            sys.exit(f"--only matches no contender of {name}, such as {next(iter(contenders))!r}")
        for number in range(rounds if suite.noisy else 1):
            print(f"{name}: round {number + 1}", file=sys.stderr, flush=True)
            samples: Round = {}
            for turn in range(len(names)):
                contender = names[(number + turn) % len(names)]
                gc.collect()
                async with asyncio.timeout(_TURN_SECONDS):
                    samples[contender] = await contenders[contender]()
            done.append(samples)
            await asyncio.to_thread(file.write_text, json.dumps(done, indent=1))


def publish(folder: Path, names: list[str], partial: bool) -> bool:
    """Report on every suite in the folder, print those named, and tell whether they passed."""
    files = {name: folder / f"{name}.json" for name in SUITES}
    saved = {name: json.loads(file.read_text()) for name, file in files.items() if file.exists()}
    (folder / "report.md").write_text(report.markdown(saved), encoding="utf-8")
    if "saturated" in saved:
        (folder / "performance.svg").write_text(chart(saved["saturated"]), encoding="utf-8")
    results = {name: saved[name] for name in names}
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}\n")
    print(report.markdown(results, partial=partial))
    return report.all_met(results, partial=partial)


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
        print(problem, "Running without the release.", file=sys.stderr)
        return None
    return folder


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.IGNORECASE)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r} is no regular expression: {error}") from None


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; else all")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--scale", type=float, default=1, help="below 1, a smaller trial run")
    parser.add_argument("--out", type=Path, default=Path("bench-results"), help="the results")
    parser.add_argument("--no-peers", action="store_true", help="leave out the servers on Node")
    parser.add_argument(
        "--only",
        type=pattern,
        metavar="REGEX",
        help="run only the contenders whose names match; 'redis$' is this tree and the release",
    )
    compared = parser.add_mutually_exclusive_group()
    compared.add_argument(
        "--release", metavar="COMMIT", help=f"compare with this, not {release.LAST_RELEASE}"
    )
    compared.add_argument("--no-release", action="store_true", help="leave out the release")
    args = parser.parse_args()
    if unknown := [name for name in args.suites if name not in SUITES]:
        parser.error(f"{unknown[0]!r} is no suite: use any of {', '.join(SUITES)}")
    if args.rounds < 1 or not 0 < args.scale <= 1:
        parser.error("--rounds must be 1 or more, and --scale above 0 and at most 1")
    if sys.platform != "linux":
        parser.error("it reads other processes' CPU time and memory as only Linux allows")
    if args.only and not any(map(args.only.search, rooms.PEERS)):
        args.no_peers = True
    if not (args.no_peers or (PEERS / "node_modules").exists()):
        parser.error("run `npm ci` in benchmarks/peers first, or give --no-peers")
    return args


def main() -> int:
    args = arguments()
    allow_many_files()
    os.sched_setaffinity(0, DRIVER_CORES)
    # A collection in the driver would show as a slow answer, so it collects between turns.
    gc.disable()
    args.out.mkdir(parents=True, exist_ok=True)
    names = args.suites or list(SUITES)
    with tempfile.TemporaryDirectory() as folder:
        source = None if args.no_release else unpacked(args.release, Path(folder))
        effort = Effort(args.scale, not args.no_peers, source, args.only)
        for name in names:
            uvloop.run(run_suite(name, args.rounds, effort, args.out / f"{name}.json"))
    return 0 if publish(args.out, names, partial=bool(args.only)) else 1


if __name__ == "__main__":
    sys.exit(main())
