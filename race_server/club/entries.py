"""The kinds of entry in the ledger.

Entries are stored as arrays. So a new field goes at the end, with a default, and a new kind takes
the next tag. Any other change needs an upcast in `entry_codec.py`.
"""

from typing import Literal

from msgspec import Struct

from engine.race import Worth
from engine.race.events import Ended, Kind, Reason, Status
from engine.race.settings import RankBy


class _Stored(Struct, array_like=True, frozen=True, forbid_unknown_fields=True):
    """Refuses a field that it doesn't know, so that no node projects half of a newer entry."""


class Placing(_Stored, frozen=True):
    """How one player did in a match.

    `scripted` is a bot or ghost that the server played. `reached` is the time into the race at
    which the player had `home` cards home. Read `worth` through `Result.worths`.

    From revision 3, `took_part` says that the player did enough to be rated, and `played_for` is
    the milliseconds that they spent playing. `goal` is None unless it is a handicap, and `level`
    is that of a server's bot. For a player who was helped after the winner, `unaided` has the cards
    home, the moves and the milliseconds until then.
    """

    player: str
    name: str
    kind: Kind
    scripted: bool
    kicked: bool
    status: Status
    home: int
    moves: int
    time: int | None
    reached: int
    too_fast: bool
    worth: Worth | None = None
    splits: tuple[int, ...] = ()
    took_part: bool = True
    played_for: int | None = None
    goal: int | None = None
    penalty: int = 0
    level: int | None = None
    helped: bool = False
    unaided: tuple[int, int, int] | None = None

    @property
    def on_boards(self) -> bool:
        return self.is_genuine and not self.helped

    @property
    def is_genuine(self) -> bool:
        return self.kind == "person" and not (self.too_fast or self.kicked)


class Result(_Stored, frozen=True, tag=0):
    """A match that was raced, with its `placings` in order. `kind` and `ref` are its origin.

    `at` is the start: once bots have played out ahead, the finish lies in the future. An operator
    can make it `void`, by rewriting it in its place.
    """

    match: str
    created_at: int
    at: int
    kind: str
    ref: str | None
    goal: int
    public: bool
    secret_deal: bool
    placings: tuple[Placing, ...]
    reason: Reason = "done"
    revision: int = 1
    par: int | None = None
    void: bool = False
    ranked: bool = False
    rank_by: RankBy = "time"

    @property
    def key(self) -> str:
        # A code can be given out again once retention has deleted its match.
        return f"match/{self.match}/{self.created_at}"

    def worths(self) -> list[tuple[Placing, Worth]]:
        """Each placing with its place, win and points. In revision 1 the order alone gave them."""
        total = len(self.placings)
        return [
            (each, each.worth or Worth(place, self._ended(each), place == 1, total - place + 1))
            for place, each in enumerate(self.placings, 1)
        ]

    def _ended(self, placing: Placing) -> Ended:
        if placing.kicked:
            return "removed"
        if placing.status == "finished" or placing.status == "resigned":
            return placing.status
        return "stopped" if self.reason == "host" else "timed_out"


class Renamed(_Stored, frozen=True, tag=1):
    """A player chose a name, which from now on replaces those that they race under."""

    at: int
    player: str
    name: str

    @property
    def key(self) -> str:
        return f"name/{self.player}/{self.at}/{self.name}"


class Linked(_Stored, frozen=True, tag=2):
    """From now on the token whose own id is `device` is `player`. `offer` names the code used.

    `name` is that player's, `former_name` the one that the device had, and `label` describes it.
    """

    at: int
    device: str
    player: str
    offer: str
    name: str = ""
    former_name: str = ""
    label: str = ""

    @property
    def key(self) -> str:
        return f"link/{self.offer}"


class Unlinked(_Stored, frozen=True, tag=3):
    """The device `by` took `device` from `player`.

    It goes back to the player that it was before, or else becomes `new_player`.
    """

    at: int
    device: str
    player: str
    by: str
    new_player: str

    @property
    def key(self) -> str:
        return f"unlink/{self.new_player}"


class RecoveryKeyMade(_Stored, frozen=True, tag=4):
    """A player made a recovery key in place of any other. `recovery` is a digest of it."""

    at: int
    player: str
    recovery: str
    name: str

    @property
    def key(self) -> str:
        return f"recovery/{self.recovery}"


class ParFound(_Stored, frozen=True, tag=5):
    """The par of a match, which the solver gave only after the finish."""

    match: str
    created_at: int
    par: int

    @property
    def key(self) -> str:
        return par_key(self.match, self.created_at)


Action = Literal["end", "void", "rename", "ban", "unban", "erase"]


class Moderated(_Stored, frozen=True, tag=6):
    """An order about a match or a player, whose code or id is `subject`. `name` is a new one."""

    at: int
    action: Action
    subject: str
    name: str = ""
    by: Literal["operator", "player", "organiser", "server"] = "operator"

    @property
    def key(self) -> str:
        return f"{self.action}/{self.subject}/{self.at}"

    @property
    def scrubs(self) -> bool:
        """Whether logs must be rewritten for it. It is in the backlog until they are."""
        return self.action in ("void", "rename", "erase")


class Scrubbed(_Stored, frozen=True, tag=7):
    """The logs have been rewritten for the order with this key."""

    order: str

    @property
    def key(self) -> str:
        return f"scrubbed/{self.order}"


def erased_name(player: str) -> str:
    """Two erased players in one table must not look like one."""
    return f"Erased {player[:4]}"


def par_key(match: str, created_at: int) -> str:
    return f"par/{match}/{created_at}"


# An entry's `key` is its idempotency key: the ledger takes one entry for each.
Entry = Result | Renamed | Linked | Unlinked | RecoveryKeyMade | ParFound | Moderated | Scrubbed
