"""`python -m race_server` is `skippy serve`."""

import signal
import sys

if __name__ == "__main__":
    # Until the server takes the signal over, Ctrl-C ends the process at once, with no traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    from race_server.process.command import main

    sys.exit(main())
