"""What renaming, erasing and voiding change in each kind of log. It does no I/O.

No event is added or dropped, and no time, move or id of a player changes. So every result stays,
and every record still verifies.
"""

import dataclasses
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar, cast

import msgspec

from engine.party import events as party
from engine.party.deals import scores_without
from engine.race import events as race
from engine.sentences import say
from engine.tournament import events as tournament
from race_server.club import entries as ledger
from race_server.reports import report_log as reports
from race_server.webhooks.events import WebhookEvent, filing_in, report_data

Value = TypeVar("Value")

_ERASED_TEXT = "(erased)"
_ERASED_TITLE = "Tournament"
_WITHHELD = say("name_withheld", "(left out, since a name in it has been changed)")


class Edits(NamedTuple):
    """`names` has the new name for the id of each player, and of each of their ghosts.

    A party's table of format 2 knows a ghost only by name, so `ghost_rows` has it by match and old
    name. `former_names` are those that the players have had, and `untitled` the codes of the
    tournaments that the erased own.
    """

    names: Mapping[str, str]
    erased: Collection[str]
    voided: Collection[str]
    ghost_rows: Mapping[tuple[str, str], str]
    former_names: Collection[str]
    untitled: Collection[str]

    def in_match(self, events: Sequence[race.Event]) -> list[race.Event]:
        seats = {x.seat: x.player for x in events if isinstance(x, race.Joined)}
        edited, renamed_later = list[race.Event](), set[int]()
        for event in reversed(events):
            if isinstance(event, race.Joined | race.Renamed) and seats[event.seat] in self.names:
                # The rules log a rename only if it changes the name, so a seat's names alternate.
                name = self.names[seats[event.seat]] + "." * (event.seat in renamed_later)
                renamed_later ^= {event.seat}
                edited.append(dataclasses.replace(event, name=name))
            elif isinstance(event, race.Said) and event.player in self.erased:
                edited.append(dataclasses.replace(self._named(event), text=_ERASED_TEXT, key=None))
            else:
                edited.append(event if isinstance(event, race.Moved) else self._named(event))
        return edited[::-1]

    def in_party(self, events: Sequence[party.Event]) -> Iterator[party.Event]:
        hosts: Sequence[str] = ()
        void_attempts: set[tuple[str, str]] = set()
        for event in map(self._named, events):
            if isinstance(event, party.Founded | party.HostsNamed):
                hosts = (event.owner,) if isinstance(event, party.Founded) else event.hosts
            match event:
                # The log does not say which host gave a title.
                case party.Founded() | party.Titled() if any(x in self.erased for x in hosts):
                    yield dataclasses.replace(event, title=None)
                case party.Said() if event.player in self.erased:
                    yield dataclasses.replace(event, text=_ERASED_TEXT, key="")
                case party.MatchClosed():
                    scores = () if event.match in self.voided else event.scores
                    rows = tuple(self._ghost_row(event.match, score) for score in scores)
                    yield dataclasses.replace(event, scores=rows)
                case party.AttemptEnded() if event.match in self.voided:
                    void_attempts.add((event.deal, event.player))
                    yield dataclasses.replace(event, void=True)
                case party.DealClosed():
                    left_out = {player for deal, player in void_attempts if deal == event.deal}
                    yield dataclasses.replace(event, scores=scores_without(event.scores, left_out))
                case _:
                    yield event

    def in_tournament(self, events: Sequence[tournament.Event]) -> Iterator[tournament.Event]:
        is_untitled = False
        for event in map(self._named, events):
            is_untitled |= (
                isinstance(event, tournament.Created) and event.tournament in self.untitled
            )
            if is_untitled and isinstance(event, tournament.Created | tournament.Edited):
                yield dataclasses.replace(event, terms=event.terms._replace(title=_ERASED_TITLE))
            else:
                yield event

    def in_reports(self, events: Sequence[reports.Event]) -> list[reports.Event]:
        return [self._filing(x) if isinstance(x, reports.Filed) else x for x in events]

    def _filing(self, filed: reports.Filed) -> reports.Filed:
        """The reported player's name is evidence, so only their erasure takes it, and no rename."""
        reporter_name = self.names.get(filed.reporter, filed.reporter_name)
        filed = dataclasses.replace(filed, reporter_name=reporter_name)
        is_erased = filed.player in self.erased or filed.reporter in self.erased
        if is_erased and filed.reason not in reports.STOCK_REASONS:
            filed = dataclasses.replace(filed, reason=_ERASED_TEXT)
        if filed.player in self.erased:
            name = self.names[filed.player]
            lines = tuple(line._replace(name=name, text=_ERASED_TEXT) for line in filed.lines)
            filed = dataclasses.replace(filed, name=name, lines=lines)
        return filed

    def in_ledger(self, entries: Sequence[ledger.Entry]) -> list[ledger.Entry]:
        edited = []
        # The latest for each code, which an earlier match may have had too.
        results = {x.match: x.key for x in entries if isinstance(x, ledger.Result)}
        voided = {results.get(code) for code in self.voided}
        # A name that the player has chosen since the operator's stays.
        reached = set(self.erased)
        for original in reversed(entries):
            entry = self._named(original)
            match entry:
                case ledger.Result() if entry.key in voided:
                    entry = msgspec.structs.replace(entry, void=True)
                case ledger.Moderated(action="rename") if entry.subject in self.names:
                    reached.add(entry.subject)
                    entry = msgspec.structs.replace(entry, name=self.names[entry.subject])
                case ledger.Renamed() if entry.player not in reached:
                    entry = original
                case ledger.Linked():
                    entry = self._link(entry)
            edited.append(entry)
        return edited[::-1]

    def in_webhook(self, event: WebhookEvent) -> WebhookEvent:
        if event.type == "player.reported":
            return msgspec.structs.replace(event, data=report_data(self._filing(filing_in(event))))
        data = self._without_former_names(self._named(event.data))
        if data.get("host_name") in self.former_names:
            data["host_name"] = None
        if "title" in data and data["tournament"] in self.untitled:
            data["title"] = _ERASED_TITLE
        return msgspec.structs.replace(event, data=data)

    def _without_former_names(self, data: Any) -> Any:
        """Withholds each sentence that has one, since its English is already written."""
        if isinstance(data, list | tuple):
            return list(map(self._without_former_names, data))
        if not isinstance(data, dict):
            return data
        if data.keys() == set(_WITHHELD._fields):
            values = data["values"]
            names = [values.get("name"), *values.get("names", ())]
            return _WITHHELD._asdict() if any(x in self.former_names for x in names) else data
        return {name: self._without_former_names(value) for name, value in data.items()}

    def _link(self, entry: ledger.Linked) -> ledger.Linked:
        former = self.names.get(entry.device, entry.former_name)
        if entry.player in self.names and former in self.former_names:
            former = self.names[entry.player]
        label = "" if entry.player in self.erased else entry.label
        return msgspec.structs.replace(entry, former_name=former, label=label)

    def _ghost_row(self, match: str, score: party.Score) -> party.Score:
        by_name = score.player == f"ghost-{score.name}"
        if by_name and (name := self.ghost_rows.get((match, score.name))):
            return score._replace(player=f"ghost-{name}", name=name)
        return score

    def _named(self, value: Value) -> Value:
        """Replaces each `name` beside a `player` or an `owner`, so a new event needs no case."""
        kind: Any = type(value)
        if kind in (tuple, list):
            return cast("Value", kind(map(self._named, cast("Sequence[Any]", value))))
        fields = {name: self._named(field) for name, field in _fields(value).items()}
        player = fields.get("player", fields.get("owner", ""))
        if "name" in fields and player in self.names:
            fields["name"] = self.names[player]
        return kind(**fields) if fields else value


def _fields(value: object) -> dict[str, Any]:
    """Those of a dict, a dataclass, a named tuple or a struct. Other values have none."""
    if isinstance(value, dict):
        return value
    return {name: getattr(value, name) for name in getattr(type(value), "__match_args__", ())}
