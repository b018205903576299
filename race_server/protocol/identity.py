"""A player's devices and recovery key, and the news that a connection's identity has changed."""

import base64
import hashlib
import re
from typing import Annotated

from msgspec import Struct

from race_server.protocol.base import Push, Reply, Request, about
from race_server.protocol.club_replies import Linked
from race_server.protocol.requests import PlayerId
from race_server.protocol.state import Time


def player_id(token: str) -> str:
    """The id of the device with this token, and of the player that it is until it is linked."""
    return _id_from(token.encode())


def is_player_id(text: str) -> bool:
    return re.fullmatch(r"[a-z2-7]{20}", text) is not None


def successor_id(device: str, erased: str) -> str:
    """Who a device becomes when its player is erased. No token has this id: it is no UTF-8."""
    return _id_from(b"\xff" + f"{device}/{erased}".encode())


def _id_from(secret: bytes) -> str:
    return base64.b32encode(hashlib.sha256(secret).digest())[:20].decode().lower()


class Device(Struct, frozen=True):
    """A browser or terminal that can play as the player."""

    device: str
    label: Annotated[str, about("What it called itself when it was linked. May be empty.")]
    linked_at: Annotated[Time | None, about("Null for the device on which the player began.")]
    current: Annotated[bool, about("Whether it is the one that asks.")]
    away: Annotated[bool, about("It is another player now, and can come back.")]


class DeviceList(Reply):
    """The player's devices, oldest first."""

    devices: list[Device]
    recovery_key_at: Annotated[Time | None, about("When the recovery key was made, if it was.")]
    former_name: Annotated[
        str | None, about("Who this device goes back to if unlinked; null for a new player.")
    ]


class NewRecoveryKey(Reply):
    """A key for `link`, of 24 characters in six groups. The server can't show it again."""

    key: str


class Devices(Request[DeviceList]):
    """List the asker's own devices.

    Sent by anyone.
    """


class Unlink(Request[Linked]):
    """Take a device from a player.

    Sent by that player.

    The device goes back to the last player that it was and who has not unlinked it, or else becomes
    a new player. Its unused link codes stop working, but the recovery key does not. Unlinking the
    only device is `forbidden` until there is a key. The reply says who the asker now is.
    """

    device: PlayerId
    player: PlayerId


class RecoveryKey(Request[NewRecoveryKey]):
    """Make a key with which any device can become this player.

    Sent by anyone.

    It works any number of times, until the next key is made.
    """


class Erase(Request[Linked]):
    """Erase a player's name, chat and profile, for good.

    Sent by that player.

    The reply says who the asker now is. Stored matches are scrubbed in the background.
    """

    player: PlayerId


class Identity(Push, frozen=True):
    """This connection has a new name, or is another player.

    Sent to each connection that it concerns.

    As another player it has left its matches, with a `replaced` for each. The push comes before the
    reply on the node that made the change, and in about a second on others.
    """

    player: str
    name: str


class DevicesChanged(Push, frozen=True):
    """What `devices` gives may have changed: ask again.

    Sent to each of the player's connections.
    """
