"""Who each device is, and which devices each player has, as a projection of the ledger.

A device is known by the id of its own token, and is the player of that id until it is linked.
Only those who have been renamed, linked, moderated or given a recovery key have rows. A row's
score is the ledger position of its last change, by which every node finds what has changed.
"""

from collections.abc import Collection, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from race_server.club.entries import (
    Entry,
    Linked,
    Moderated,
    ParFound,
    RecoveryKeyMade,
    Renamed,
    Result,
    Scrubbed,
    Unlinked,
)
from race_server.club.entry_codec import UnreadableEntry, decode
from race_server.club.indexes import CURSOR, Indexes, head_of, row, value_of
from race_server.club.ledger import LEDGER
from race_server.protocol.identity import successor_id
from race_server.store import Head, Row

_Value = TypeVar("_Value")

_NAME_AFTER_ERASING = "Player"
_ENTRIES_LOOKED_AT = 20


class Account(Struct, array_like=True):
    """One player's identity.

    `devices` has the label and time of linking of each that is this player, or can go back to it.
    Once a link has made the player `shared`, `name` replaces the one that a device says hello with.
    `recovery` names the one recovery key that works. `predecessors` are the erased players that its
    device has been, whose bans hold for it too.
    """

    devices: dict[str, tuple[str, int | None]]
    name: str = ""
    shared: bool = False
    recovery: str | None = None
    recovery_at: int | None = None
    banned: bool = False
    erased: bool = False
    predecessors: list[str] = []


def _new_account(player: str) -> Account:
    return Account({player: ("", None)})


class IdentityRows:
    """Reads the identity index, each row once. What it gives can be changed in place, and saved."""

    def __init__(self, indexes: Indexes) -> None:
        self.indexes = indexes
        self._values: dict[str, Any] = {}

    async def cursor_with(self, devices: Collection[str]) -> Head:
        """The cursor, read in one call with these devices' rows and those of their own players."""
        kinds: dict[str, Any] = {f"device/{each}": (list[str], [each]) for each in devices}
        kinds |= {f"player/{each}": (Account, _new_account(each)) for each in devices}
        cursor, *rows = await self.indexes.store.get(self.indexes.identities, [CURSOR, *kinds])
        for (member, (kind, default)), found in zip(kinds.items(), rows, strict=True):
            self._values[member] = msgspec.convert(value_of(found), kind) if found else default
        return head_of(cursor)

    async def players_of(self, device: str) -> list[str]:
        """The players that a device can go back to, and last the one that it is."""
        return await self._read(f"device/{device}", list[str], [device])

    async def account(self, player: str) -> Account:
        return await self._read(f"player/{player}", Account, _new_account(player))

    async def user_of(self, offer: str) -> list[str]:
        """The device that used a link code, or nothing."""
        return await self._read(f"offer/{offer}", list[str], [])

    async def owner_of(self, recovery: str) -> list[str]:
        """The player who made a recovery key and their name then, or nothing."""
        return await self._read(f"recovery/{recovery}", list[str], [])

    async def backlog(self) -> list[Moderated]:
        """The orders for which logs have yet to be rewritten, oldest first."""
        return await self._read("backlog", list[Moderated], [])

    async def apply(self, entry: Entry) -> None:
        match entry:
            case Renamed():
                (await self.account(entry.player)).name = entry.name
            case Linked():
                await self._link(entry)
            case Unlinked():
                await self._unlink(entry)
            case RecoveryKeyMade():
                account = await self.account(entry.player)
                account.recovery, account.recovery_at = entry.recovery, entry.at
                (await self.owner_of(entry.recovery))[:] = entry.player, entry.name
            case Moderated():
                await self._moderate(entry)
            case Scrubbed():
                backlog = await self.backlog()
                backlog[:] = [order for order in backlog if order.key != entry.order]

    def as_rows(self, position: int) -> list[Row]:
        return [row(member, position, position, value) for member, value in self._values.items()]

    async def _moderate(self, order: Moderated) -> None:
        if order.scrubs:
            (await self.backlog()).append(order)
        if order.action in ("end", "void"):
            return
        account = await self.account(order.subject)
        if order.action == "rename":
            account.name, account.shared = order.name, True
        elif order.action == "erase":
            await self._erase(order.subject, account)
        else:
            account.banned = order.action == "ban"

    async def _erase(self, player: str, account: Account) -> None:
        """Each device goes back to the player that it was before, or else becomes a new one."""
        for device in account.devices:
            players = await self.players_of(device)
            players[:] = [each for each in players if each != player]
            if not players:
                players.append(successor_id(device, player))
                # A shared account ignores the name in `hello`, so the erased one stays gone.
                heir = await self.account(players[0])
                heir.devices, heir.name, heir.shared = (
                    {device: ("", None)},
                    _NAME_AFTER_ERASING,
                    True,
                )
            (await self.account(players[-1])).predecessors += [*account.predecessors, player]
        account.devices, account.name, account.recovery, account.erased = {}, "", None, True

    async def _link(self, entry: Linked) -> None:
        if user := await self.user_of(entry.offer):
            return
        user.append(entry.device)
        players = await self.players_of(entry.device)
        if players[-1] == entry.player or (await self.account(entry.player)).erased:
            return
        for player, name in (players[-1], entry.former_name), (entry.player, entry.name):
            account = await self.account(player)
            account.name, account.shared = account.name or name, True
        account.devices.setdefault(entry.device, (entry.label, entry.at))
        players[:] = *(each for each in players if each != entry.player), entry.player

    async def _unlink(self, entry: Unlinked) -> None:
        devices = (await self.account(entry.player)).devices
        # Of two devices that unlink each other at once, the first in the ledger stays.
        if entry.by not in devices or entry.device not in devices:
            return
        del devices[entry.device]
        players = await self.players_of(entry.device)
        players.remove(entry.player)
        if not players:
            players.append(entry.new_player)
            (await self.account(entry.new_player)).devices = {entry.device: ("", None)}
        # Reading a row saves it anew, by which that player's other devices hear that this is back.
        await self.account(players[-1])

    async def _read(self, member: str, kind: type[_Value], default: _Value) -> _Value:
        if member not in self._values:
            (found,) = await self.indexes.store.get(self.indexes.identities, [member])
            self._values[member] = msgspec.convert(value_of(found), kind) if found else default
        value: _Value = self._values[member]
        return value


async def identities_cursor(indexes: Indexes) -> Head:
    (found,) = await indexes.store.get(indexes.identities, [CURSOR])
    return head_of(found)


async def has_every_identity(indexes: Indexes) -> bool:
    """Whether only results follow the cursor. On a full disk it can't be moved past those."""
    page = await indexes.store.read(LEDGER, await identities_cursor(indexes), _ENTRIES_LOOKED_AT)
    if page is None or page.more:
        return False
    try:
        return all(isinstance(decode(each), Result | ParFound) for each in page.entries)
    except UnreadableEntry:
        return False


async def project_identities(
    indexes: Indexes, entries: Sequence[Entry], start: Head, end: Head
) -> None:
    rows = IdentityRows(indexes)
    for entry in entries:
        await rows.apply(entry)
    # Rows and cursor are written in one call, so if the cursor has not moved, no row has.
    if await identities_cursor(indexes) == start:
        changed = [*rows.as_rows(end.length), row(CURSOR, 0, end.length, end)]
        # Nobody can say hello until this is written, and a full store's ledger can't grow.
        await indexes.store.put(indexes.identities, changed, versioned=True, even_if_full=True)
