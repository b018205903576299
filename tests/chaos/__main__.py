"""`python -m tests.chaos`: SDK players race while nodes, Redis and connections fail."""

import argparse
import asyncio
import shutil
import sys
import tempfile
from pathlib import Path

from tests.chaos.archiving import ArchivingDeployment
from tests.chaos.deployment import Deployment
from tests.chaos.run import RESUME_WITHIN, fault_run


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--moves", type=int, default=100_000, help="acknowledged moves, at least")
    parser.add_argument("--store", choices=("redis", "sqlite"), default="redis")
    parser.add_argument("--broken", choices=("loses", "doubles"), help="break the write path")
    parser.add_argument(
        "--archive", action="store_true", help="archive matches, and break that too"
    )
    options = parser.parse_args()
    if options.archive and options.broken:
        parser.error("give --archive or --broken, not both")
    if options.store == "redis" and not any(map(shutil.which, ("redis-server", "valkey-server"))):
        sys.exit("install redis-server or valkey-server, or pass --store sqlite")

    def progress(faults, moves):
        if faults % 10 == 0:
            print(f"{faults} of {options.faults} faults, {moves:,} moves", file=sys.stderr)

    folder = Path(tempfile.mkdtemp(prefix="skippy-chaos-"))
    if options.archive:
        deployment = ArchivingDeployment(folder, options.store)
    else:
        deployment = Deployment(folder, options.store, options.broken)
    outcome = asyncio.run(
        fault_run(
            deployment,
            seed=options.seed,
            faults=options.faults,
            moves=options.moves,
            progress=progress,
        )
    )
    print("\n".join(outcome.report()))
    if outcome.slow_resumes:
        print(f"{len(outcome.slow_resumes)} resumes took longer than {RESUME_WITHIN} s")
    if outcome.problems or outcome.slow_resumes:
        sys.exit(f"The data and the servers' logs are kept in {folder}")
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
