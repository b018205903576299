"""`python -m race_server` is `skippy serve`."""

import sys

from race_server.process.command import main

if __name__ == "__main__":
    sys.exit(main())
