"""Writes the server's log messages to standard error, as text or JSON, a line each."""

import json
import logging
import sys
from datetime import UTC, datetime

from race_server.process.config import LogFormat
from race_server.support import logger


def log_to_stderr(form: LogFormat) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(form))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger(logger.NAME).setLevel(logging.INFO)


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
