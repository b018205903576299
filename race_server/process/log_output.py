"""Writes the server's log messages to standard error, as text or JSON, a line each.

`structlog` is not used: none of its renderers writes the documented text line, and its logfmt lets
a user's escape codes through.
"""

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
    """Users' text can't pose as a line of the log, or send a command to the terminal.

    It also reaches tracebacks and libraries' messages, so those are escaped or indented too.
    """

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
        lines = [" ".join((time, level, message, *pairs))]
        lines += [f"  {line}" for text in trace.values() for line in text.split("\n")]
        return "\n".join(map(_escaped, lines))


def _escaped(line: str) -> str:
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in line)
