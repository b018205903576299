"""All that a store knows of each player, gathered for the operator. It writes nothing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from engine.race import Race
from race_server.admin.moderation.overview import all_reports, stored_entries, unfinished_matches
from race_server.admin.salvage import Losses
from race_server.club.entries import Entry, Linked, Moderated, Renamed, Result
from race_server.club.identity_rows import Account, IdentityRows
from race_server.reports.report_log import Report
from race_server.store import Store

_Value = TypeVar("_Value")


@dataclass
class KnownPlayer:
    """`names` has the time at which each was last seen. `playing` are unfinished matches.

    `also` are the other ids that this player's devices can go back to, or that this id has become.
    """

    names: dict[str, int] = field(default_factory=dict)
    account: Account = field(default_factory=lambda: Account({}))
    also: list[str] = field(default_factory=list)
    banned: bool = False
    results: list[Result] = field(default_factory=list)
    playing: list[Race] = field(default_factory=list)
    reports: Sequence[Report] = ()
    reported: set[str] = field(default_factory=set)
    orders: list[Moderated] = field(default_factory=list)

    def note(self, name: str, at: int) -> None:
        if name:
            self.names[name] = max(self.names.pop(name, 0), at)

    @property
    def name(self) -> str:
        return self.account.name or max(
            reversed(self.names), key=self.names.__getitem__, default=""
        )

    @property
    def erasure(self) -> Moderated | None:
        return next((order for order in self.orders if order.action == "erase"), None)

    @property
    def last_seen(self) -> int | None:
        return max(self.names.values(), default=None)

    @property
    def last_match(self) -> str | None:
        codes = [*(x.match for x in self.results), *(x.info.match for x in self.playing)]
        return codes[-1] if codes else None


class _IdentitiesInMemory(IdentityRows):
    """Projects identities in memory, since the stored index can be behind if no node is running."""

    def __init__(self) -> None:
        self._values: dict[str, Any] = {}

    async def _read(self, member: str, kind: type[_Value], default: _Value) -> _Value:
        value: _Value = self._values.setdefault(member, default)
        return value


async def known_players(store: Store, now: int, losses: Losses) -> dict[str, KnownPlayer]:
    """By id. Someone who has only said hello, watched or chatted is known only once reported."""
    known, identities = defaultdict[str, KnownPlayer](KnownPlayer), _IdentitiesInMemory()
    for entry in await stored_entries(store, losses):
        await identities.apply(entry)
        _note_entry(known, entry)
    for race in await unfinished_matches(store, now, losses):
        people = {x.who.player: x.who.name for x in race.seats.values() if x.who.script is None}
        for player in dict.fromkeys(filter(None, [*people, race.info.host])):
            known[player].note(people.get(player, ""), min(now, race.at))
            known[player].playing.append(race)
    for player, reports in (await all_reports(store, losses)).items():
        known[player].reports = reports
        for filed in (filed for report in reports for filed in report.filings):
            known[player].note(filed.name, filed.at)
            known[filed.reporter].note(filed.reporter_name, filed.at)
            known[filed.reporter].reported.add(player)
    for player, each in known.items():
        each.account = await identities.account(player)
        ids = [x for device in each.account.devices for x in await identities.players_of(device)]
        each.also = [x for x in dict.fromkeys([*each.account.predecessors, *ids]) if x != player]
        inherited = [await identities.account(x) for x in each.account.predecessors]
        each.banned = any(account.banned for account in (each.account, *inherited))
    return dict(known)


def _note_entry(known: defaultdict[str, KnownPlayer], entry: Entry) -> None:
    match entry:
        case Result():
            for each in entry.placings:
                if not each.scripted:
                    known[each.player].note(each.name, entry.at)
                    known[each.player].results.append(entry)
        case Renamed() | Linked():
            known[entry.player].note(entry.name, entry.at)
        case Moderated() if entry.action not in ("end", "void"):
            known[entry.subject].note(entry.name, entry.at)
            known[entry.subject].orders.append(entry)
