"""UTC days, as numbers since the epoch and as dates."""

from datetime import date, timedelta

from engine.race.settings import DAY, milliseconds
from engine.refusal import Refusal

_EPOCH = date(1970, 1, 1)


def day_of(moment: int) -> int:
    return moment // milliseconds(DAY)


def begins_at(day: int) -> int:
    return day * milliseconds(DAY)


def date_of(day: int) -> str:
    return (_EPOCH + timedelta(day)).isoformat()


def read_day(text: str) -> int:
    try:
        return (date.fromisoformat(text.strip()) - _EPOCH).days
    except ValueError:
        raise Refusal(
            "bad_request", "bad_date", "{text} is not a date like 2026-12-25", text=repr(text[:20])
        ) from None
