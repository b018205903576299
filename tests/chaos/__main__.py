"""`python -m tests.chaos`: SDK players race while nodes, Redis, connections and clocks fail."""

import argparse
import asyncio
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tests.chaos.archiving import ArchivingDeployment
from tests.chaos.backups import BROKEN_BACKUPS
from tests.chaos.broken_server import WRITE_PATHS
from tests.chaos.deployment import Deployment
from tests.chaos.players import EVENINGS
from tests.chaos.run import RESUME_WITHIN, fault_run
from tests.chaos.setups import SETUPS


def read_options():
    parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
    parser.add_argument("--store", nargs="+", choices=SETUPS, default=list(SETUPS))
    parser.add_argument("--faults", type=int, default=200, help="on each set-up")
    parser.add_argument("--moves", type=int, default=0, help="acknowledged moves, at least")
    parser.add_argument("--minutes", type=float, default=0, help="begin no fault after this long")
    parser.add_argument("--only", nargs="+", metavar="KIND", help="such as crash_failover")
    parser.add_argument("--evenings", nargs="+", choices=EVENINGS, default=list(EVENINGS))
    parser.add_argument("--tables", type=int, default=1, help="parties that play at once")
    parser.add_argument("--seed", type=int, default=1, help="fixes the choices, but not the timing")
    servers = parser.add_mutually_exclusive_group()
    broken = (*WRITE_PATHS, BROKEN_BACKUPS)
    servers.add_argument(
        "--broken",
        choices=broken,
        help="break the server on purpose, to show that the checker fails",
    )
    servers.add_argument("--archive", action="store_true", help="archive, and break that too")
    return parser.parse_args()


def run_on(options, store):
    """Prints the report of one set-up. Gives its number of faults, and whether it passed."""

    def progress(faults, moves):
        if faults % 10 == 0:
            print(f"{store}: {faults} of {options.faults} faults, {moves:,} moves", file=sys.stderr)

    folder = Path(tempfile.mkdtemp(prefix=f"skippy-chaos-{store}-"))
    if options.archive:
        deployment = ArchivingDeployment(folder, store)
    else:
        deployment = Deployment(folder, store, options.broken)
    chosen = {
        name: getattr(options, name)
        for name in ("seed", "faults", "moves", "tables", "only", "evenings")
    }
    outcome = asyncio.run(
        fault_run(deployment, **chosen, seconds=options.minutes * 60, progress=progress)
    )
    lines = list(outcome.report())
    if outcome.slow_resumes:
        lines.append(f"{len(outcome.slow_resumes)} resumes took longer than {RESUME_WITHIN} s")
    if failed := outcome.problems or outcome.slow_resumes:
        lines.append(f"The data and the servers' logs are kept in {folder}")
    else:
        shutil.rmtree(folder)
    print("\n".join(f"{store}: {line}" for line in lines), flush=True)
    return outcome.faults.done.total(), not failed


def main():
    options = read_options()
    if options.store != ["sqlite"] and not any(
        map(shutil.which, ("redis-server", "valkey-server"))
    ):
        sys.exit("install redis-server or valkey-server, or pass --store sqlite")
    with ProcessPoolExecutor(len(options.store)) as pool:
        faults, passed = zip(*pool.map(partial(run_on, options), options.store), strict=True)
    print(f"{sum(faults):,} faults in all; {sum(passed)} of {len(passed)} set-ups passed")
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
