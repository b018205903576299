"""Runs the program in its arguments, and ends it and its children when standard input closes.

The server holds the other end of that pipe, so a tunnel can't outlive even a server that is killed.
This is run as a script that leads a process group, and imports nothing of the project.
"""

import contextlib
import os
import signal
import subprocess
import sys
import threading

_GRACE_SECONDS = 1


def main(command: list[str]) -> None:
    try:
        # Its input stays open, since ssh takes the end of that for the end of the session.
        program = subprocess.Popen(command, stdin=subprocess.PIPE)
    except OSError as error:
        sys.exit(f"it can't be run: {error.strerror}")
    over = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: over.set())

    def wait_for_server() -> None:
        os.read(0, 1)
        over.set()

    threading.Thread(target=wait_for_server, daemon=True).start()
    while program.poll() is None and not over.wait(0.2):
        pass
    if sys.platform == "win32":
        # `kill` alone would leave the children of a script running.
        subprocess.run(["taskkill", "/f", "/t", "/pid", str(program.pid)], capture_output=True)
    else:
        os.killpg(os.getpid(), signal.SIGTERM)
        with contextlib.suppress(subprocess.TimeoutExpired):
            program.wait(_GRACE_SECONDS)
        os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main(sys.argv[1:])
