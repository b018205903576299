"""The worker's jobs on an uploaded record. Each raises `Refusal` for a file that doesn't verify."""

import gzip
import io
import zlib
from typing import NamedTuple

import msgspec

from engine.race import Event, Race, RecordError, outcome, verify_record, write_record
from engine.refusal import Refusal
from engine.solver import review
from engine.text import decode_text
from race_server.protocol.state import Outcome, Sentence


class Upload(NamedTuple):
    """A file's bytes as they were sent. `most_bytes` bounds its size once unpacked."""

    body: bytes
    gzipped: bool
    most_bytes: int


def too_large(most_bytes: int) -> Refusal:
    return Refusal(
        "limit",
        "record_too_large",
        "this server opens records of up to {size} MB (limit record_bytes): use skippy replay FILE",
        size=f"{most_bytes / 2**20:g}",
    )


def rewritten(upload: Upload) -> bytes:
    """The record as `skippy export` would print it, however it was saved."""
    return write_record(_verified(upload)[1])[0].encode()


def judged(upload: Upload) -> bytes:
    """The record's `outcome`, and each player's of the `results` by id, as JSON."""
    told = outcome(_verified(upload)[0])
    results = {player: Sentence.of(result) for player, result in told.results.items()}
    return msgspec.json.encode({"outcome": Outcome.of(told), "results": results})


def reviewed(upload: Upload, player: str | None) -> bytes:
    """The review of the record, as JSON."""
    return msgspec.json.encode(review(_verified(upload)[0], player=player).to_json())


def _verified(upload: Upload) -> tuple[Race, list[Event]]:
    try:
        return verify_record(decode_text(_unpacked(upload)))
    except RecordError as error:
        raise _refusal_for(error) from None


def _refusal_for(error: RecordError) -> Refusal:
    line, detail = error.line, error.reason
    match error.fault:
        case "foreign":
            return Refusal(
                "bad_request", "record_foreign", "line {line}: {detail}", line=line, detail=detail
            )
        case "cut_off":
            return Refusal(
                "bad_request", "record_cut_off", "line {line}: {detail}", line=line, detail=detail
            )
        case "too_new":
            return Refusal(
                "bad_request", "record_too_new", "line {line}: {detail}", line=line, detail=detail
            )
    return Refusal(
        "bad_request", "record_changed", "line {line}: {detail}", line=line, detail=detail
    )


def _unpacked(upload: Upload) -> bytes:
    if not upload.gzipped:
        return upload.body
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(upload.body)).read(upload.most_bytes + 1)
    except (OSError, EOFError, zlib.error):
        raise Refusal(
            "bad_request", "bad_gzip", "the body is not the gzip that its header says"
        ) from None
    if len(data) > upload.most_bytes:
        raise too_large(upload.most_bytes)
    return data
