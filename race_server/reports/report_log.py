"""The log of one reported player. All that is filed until the operator closes it is one report.

It is a plain log and not an aggregate, since it has no deadline and no subscriber.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.refusal import Refusal
from race_server.runtime.event_log import EventCodec, EventLog

MOST_FILINGS = 200
# The reasons that the clients offer. They are nobody's own words, so they outlast an erasure.
STOCK_REASONS = ("", "chat", "name", "cheating")


class Line(NamedTuple):
    """A copy of a chat line, with the name that it was said under."""

    at: int
    name: str
    text: str


@dataclass(frozen=True, slots=True)
class Filed:
    """One player's complaint, with what they could see of the reported player at the time.

    `name` and `lines` are those of `player`. `match` is None for a report from a profile.
    """

    at: int
    player: str
    reporter: str
    reporter_name: str
    reason: str
    name: str
    match: str | None
    lines: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class Closed:
    at: int


Event = Filed | Closed


class Report(NamedTuple):
    filings: tuple[Filed, ...] = ()
    closed_at: int | None = None

    @property
    def reporters(self) -> int:
        return len({filed.reporter for filed in self.filings})

    @property
    def lines(self) -> list[Line]:
        return sorted((x for filed in self.filings for x in filed.lines), key=lambda x: x.at)


# A player's reports, oldest first. Only the last can be open.
Reports = tuple[Report, ...]


def _fold(events: Iterable[Event], reports: Reports | None) -> Reports:
    reports = reports or ()
    for event in events:
        current = open_report(reports)
        closed = reports[:-1] if current.filings else reports
        if isinstance(event, Filed):
            reports = (*closed, Report((*current.filings, event)))
        elif current.filings:
            reports = (*closed, current._replace(closed_at=event.at))
    return reports


# The store holds a type's position, so new types go at the end.
_CODEC = EventCodec[Event]("report", (Filed, Closed))
REPORT_LOG = EventLog[Reports, Event]("report", _CODEC.encode, _CODEC.decode, _fold)


def open_report(reports: Reports | None) -> Report:
    """The report that is open, or an empty one."""
    return reports[-1] if reports and reports[-1].closed_at is None else Report()


def merge(report: Report, filed: Filed) -> list[Filed]:
    """What a filing adds to the open report: nothing for a repeat, and never a line twice."""
    known = {(line.at, line.text) for line in report.lines}
    lines = tuple(line for line in filed.lines if (line.at, line.text) not in known)
    if not lines and _complaint(filed) in map(_complaint, report.filings):
        return []
    if len(report.filings) >= MOST_FILINGS:
        raise Refusal("limit", "report_full", "the operator has been told about that player")
    return [replace(filed, lines=lines)]


def _complaint(filed: Filed) -> tuple[str | None, ...]:
    return filed.reporter, filed.reason, filed.name, filed.match
