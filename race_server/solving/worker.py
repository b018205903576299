"""A worker process: pickled jobs in, answers out, until its server closes the pipe."""

import os
import pickle
import signal
import struct
import sys

SIZE = struct.Struct("!I")


def framed(value: object) -> bytes:
    data = pickle.dumps(value)
    return SIZE.pack(len(data)) + data


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(int(sys.argv[1]))
    while header := sys.stdin.buffer.read(SIZE.size):
        job, arguments, options = pickle.loads(sys.stdin.buffer.read(*SIZE.unpack(header)))
        try:
            answer = framed((None, job(*arguments, **options)))
        except Exception as error:
            answer = framed((error, None))
        sys.stdout.buffer.write(answer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
