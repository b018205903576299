"""Structured logs: a fixed message with named fields, a line each."""

import json
import logging
import sys
from datetime import UTC, datetime
from typing import Literal

LogFormat = Literal["text", "json"]

_logger = logging.getLogger("skippy")
# A server inside the terminal client must not print over the board.
_logger.addHandler(logging.NullHandler())


def info(message: str, **fields: object) -> None:
    _logger.info(message, extra={"fields": fields})


def warning(message: str, **fields: object) -> None:
    _logger.warning(message, extra={"fields": fields})


def bug(message: str, error: BaseException, **fields: object) -> None:
    _logger.error(message, exc_info=error, extra={"fields": fields})


def log_to_stderr(form: LogFormat) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(form))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    _logger.setLevel(logging.INFO)


class _Formatter(logging.Formatter):
    """Values are written as JSON in both forms, so that no text can break out of its line."""

    def __init__(self, form: LogFormat) -> None:
        super().__init__()
        self._form = form

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level, message = record.levelname.lower(), record.getMessage()
        fields: dict[str, object] = getattr(record, "fields", {})
        trace = {"traceback": self.formatException(record.exc_info)} if record.exc_info else {}
        if self._form == "json":
            line = {"time": time, "level": level, "message": message, **fields, **trace}
            return json.dumps(line, default=str)
        pairs = (f"{name}={json.dumps(value, default=str)}" for name, value in fields.items())
        return "\n".join((" ".join((time, level, message, *pairs)), *trace.values()))
