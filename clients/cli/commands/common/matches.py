"""Reading a link, and loading a finished match from one or from a file."""

import contextlib
import os.path
from pathlib import Path
from typing import TYPE_CHECKING

from clients.cli.commands.common.files import STANDARD_INPUT, file_label, read_text
from clients.cli.commands.common.output import fail
from race_server.protocol.codes import PUNCTUATION

if TYPE_CHECKING:
    from clients.sdk import Link
    from engine.race import Race


def parsed_link(text: str, server: str | None) -> "Link":
    from clients.sdk import Link, SkippyError

    try:
        return Link.parse(text, server)
    except SkippyError as error:
        fail(error)


def load_race(link_or_file: str, server: str | None = None) -> "Race":
    """A verified match. A file wins over a code of the same name."""
    if is_file(link_or_file):
        return race_in_file(link_or_file)
    return verified(fetch_record(link_or_file, server), link_or_file)


def race_in_file(file: str) -> "Race":
    return verified(read_text(file), file_label(file))


def fetch_record(link: str, server: str | None = None) -> str:
    import asyncio

    from clients.sdk import Client, Link, Refused, SkippyError
    from clients.sdk.frames import ask
    from race_server.protocol.results import Results

    async def fetch() -> str:
        match = Link.parse(link, server)
        async with Client(match.server) as client:
            try:
                return await client.record(match.code)
            except Refused as refusal:
                if refusal.code != "not_found":
                    raise
                # A party's first series has the party's code.
                for series in (True, False):
                    with contextlib.suppress(Refused):
                        group = await ask(client, Results(match.code, series))
                        links = " ".join(str(client.link(each)) for each in group.matches)
                        advice = f"give one of these: {links}" if links else "none has finished yet"
                        raise SkippyError(
                            f"{match.code} is a {group.kind}, and a record is one match: {advice}"
                        ) from None
                raise

    try:
        return asyncio.run(fetch())
    except SkippyError as error:
        fail(error)


def is_file(text: str) -> bool:
    """Whether a file is meant, so that a missing one is reported as that."""
    if text == STANDARD_INPUT or os.path.lexists(text):
        return True
    return "://" not in text and bool(Path(text.rstrip(PUNCTUATION)).suffix)


def verified(record: str, source: str) -> "Race":
    from engine.race import RecordError, read_record

    try:
        return read_record(record)
    except RecordError as error:
        fail(f"{source}: {error}")
