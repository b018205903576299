"""`skippy serve`, with a system clock that is ahead by the seconds in the file `$CLOCK_FILE`."""

import mmap
import os
import struct
import sys
import time
from pathlib import Path

from race_server.process import command
from tests.support.searches import at_full_priority

_SECONDS = struct.Struct("q")


def set_clock(file, seconds):
    # In place, since a running node has the file mapped.
    with file.open("r+b" if file.exists() else "wb") as opened:
        opened.write(_SECONDS.pack(seconds))


def main():
    with Path(os.environ["CLOCK_FILE"]).open("rb") as file:
        ahead = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    true_time = time.time_ns
    time.time_ns = lambda: true_time() + _SECONDS.unpack(ahead)[0] * 10**9
    time.time = lambda: time.time_ns() / 1e9
    at_full_priority(setattr)
    return command.main()


if __name__ == "__main__":
    sys.exit(main())
