"""`python -m tests.promises` stores the fixtures of a new data format."""

import asyncio

from tests.promises import formats

asyncio.run(formats.make())
