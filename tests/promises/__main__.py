"""`python -m tests.promises names` pins new names; `formats` stores a new version's fixtures."""

import asyncio
import sys

from tests.promises import formats, names

match sys.argv[1:]:
    case ["names"]:
        every = names.pinned() | asyncio.run(names.current())
        names.FILE.write_text("".join(f"{line}\n" for line in sorted(every)), encoding="utf-8")
    case ["formats"]:
        asyncio.run(formats.make())
    case _:
        sys.exit(__doc__)
