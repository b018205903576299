"""Tells the operator what happened: a fixed message with named fields."""

import logging

NAME = "skippy"

_logger = logging.getLogger(NAME)
# A server inside the terminal client must not print over the board.
_logger.addHandler(logging.NullHandler())


def info(message: str, **fields: object) -> None:
    _logger.info(message, extra={"fields": fields})


def warning(message: str, **fields: object) -> None:
    _logger.warning(message, extra={"fields": fields})


def bug(message: str, error: BaseException, **fields: object) -> None:
    _logger.error(message, exc_info=error, extra={"fields": fields})
