"""Starts the `skippy` command. It imports nothing else until Ctrl-C is safe."""

import signal
import sys


def start() -> None:
    # With this, Ctrl-C ends the process at once, where Python would print a traceback.
    usual = signal.signal(signal.SIGINT, signal.SIG_DFL)
    from clients.cli.main import main

    # A server has more to load, and then takes the signal over itself.
    if sys.argv[1:2] != ["serve"]:
        signal.signal(signal.SIGINT, usual)
    main()


if __name__ == "__main__":
    start()
