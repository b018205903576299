"""`python -m benchmarks`, set up so that a busy machine changes nothing but the figures.

A plain server deals at random, gives up on a slow Redis, and lets its searches starve.
"""

import contextlib
import itertools
import sys
import tempfile
from pathlib import Path

from benchmarks import servers
from benchmarks.__main__ import main

_plain_node, _seeds = servers.node, itertools.count()


def node(*flags, source=servers.ROOT):
    return _steady_node(*flags) if source == servers.ROOT else _plain_node(*flags, source=source)


@contextlib.asynccontextmanager
async def _steady_node(*flags):
    with tempfile.NamedTemporaryFile() as seed:
        # Nodes that share a store must not draw the same codes.
        Path(seed.name).write_text(f"benchmarks-{next(_seeds)}")
        program = "env", "PATIENT=1", f"SEED_FILE={seed.name}", sys.executable, "-m"
        command = *program, "tests.support.steady_server", "--port=0", *flags
        async with servers._listening(*command) as server:
            yield server


if __name__ == "__main__":
    servers.node = node
    sys.exit(main())
