"""Turns any aggregate's events into log entries and back. `docs/log-format.md` has the bytes."""

from collections.abc import Iterable, Mapping
from typing import Any, Generic, TypeVar

import msgspec

from engine.refusal import Refusal
from engine.schema import Custom, Schema, UnknownData, Upcast

Event = TypeVar("Event")


class NeedsUpgrade(Refusal):
    """Refuses a log that is sound, but holds something that only a newer version can read."""


class EventCodec(Generic[Event]):
    """An entry is a msgpack array: the position of the event's type in `kinds`, then its fields.

    `noun` names the aggregate in refusals. The other arguments are those of `Schema`.
    """

    def __init__(
        self,
        noun: str,
        kinds: Iterable[type[Event]],
        upcasts: Iterable[Upcast] = (),
        *,
        always_written: Mapping[type, int] | None = None,
        custom: Mapping[Any, Custom] | None = None,
    ) -> None:
        self._noun = noun
        self._kinds = tuple(kinds)
        self.numbers = {kind: number for number, kind in enumerate(self._kinds)}
        self._schema = Schema(
            by_name=False, upcasts=upcasts, always_written=always_written, custom=custom
        )

    def encode(self, event: Event) -> bytes:
        return msgspec.msgpack.encode((self.numbers[type(event)], *self.to_fields(event)))

    def decode(self, entry: bytes) -> Event:
        """Raises a `damaged` refusal, which is a `NeedsUpgrade` for a newer version's entry."""
        try:
            number, *fields = msgspec.msgpack.decode(entry, type=list)
            if type(number) is not int or number < 0:
                raise ValueError("the entry does not start with a kind of event")
            if number >= len(self._kinds):
                raise UnknownData("this is no known type of event")
            return self.from_fields(self._kinds[number], fields)
        except UnknownData:
            raise NeedsUpgrade(
                "damaged",
                "too_new",
                "this {noun} was stored by a newer version of Skippy Race: "
                "upgrade this server to open it",
                noun=self._noun,
            ) from None
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
            raise Refusal(
                "damaged",
                "log_damaged",
                "this {noun}'s log is damaged and can't be read",
                noun=self._noun,
            ) from None

    def to_fields(self, event: Event) -> list[Any]:
        """What follows the type's number in the entry."""
        fields: list[Any] = self._schema.dump(event)
        return fields

    def from_fields(self, kind: type[Event], fields: list[Any]) -> Event:
        event: Event = self._schema.load(kind, fields)
        return event
