"""What everyone in a match can see and ask for."""

from typing import TYPE_CHECKING, Any

from msgspec import convert

from clients.sdk.connection import Frame
from clients.sdk.errors import SkippyError
from clients.sdk.links import Link
from clients.sdk.observable import Observable
from clients.sdk.state import ChatLine, Phase, Player, Settings

if TYPE_CHECKING:
    from clients.sdk.client import Client

CHAT_LINES_KEPT = 200

# The fields that are taken as they come, from the state and from any push that has them.
_PLAIN_FIELDS = (
    *("phase", "host", "locked", "commitment", "seed_chosen", "proven", "origin", "total"),
    *("starts_at", "ends_at", "spectators", "seed", "par", "reason", "seated"),
)
_PHASE_AFTER: dict[str, Phase] = {
    "countdown": "countdown",
    "started": "racing",
    "finished": "finished",
}
_STATE_PUSHES = frozenset({"lobby", "progress", "audience", "par", *_PHASE_AFTER})


class Match(Observable):
    """A match's state, with the fields that the protocol describes. Times are the server's."""

    phase: Phase
    host: str
    locked: bool
    settings: Settings
    commitment: str
    seed_chosen: bool
    proven: bool | None
    origin: dict[str, Any]
    starts_at: int | None
    ends_at: int | None
    players: list[Player]
    total: int
    spectators: int
    chat: list[ChatLine]
    next_match: str | None
    standings: list[Player] | None
    seed: str | None
    par: int | None
    reason: str | None
    seated: bool

    def __init__(self, client: "Client", code: str) -> None:
        super().__init__()
        self.client = client
        self.code = code
        self.seated = False

    @property
    def link(self) -> Link:
        return self.client.link(self.code)

    @property
    def is_host(self) -> bool:
        return self.host == self.client.player

    async def say(self, text: str) -> None:
        await self._ask("chat", text=text)

    async def rematch(self) -> str:
        """After the finish: the code of the next match, the same for everyone."""
        return str((await self._ask("rematch"))["match"])

    async def start(self) -> None:
        """Start the countdown. This and the requests below are the host's."""
        await self._ask("start")

    async def configure(self, **settings: Any) -> None:
        await self._ask("settings", **settings)

    async def add_bot(self, level: int) -> None:
        await self._ask("add_bot", level=level)

    async def lock(self, locked: bool = True) -> None:
        await self._ask("lock", locked=locked)

    async def kick(self, player: str) -> None:
        await self._ask("kick", player=player)

    async def hand_over(self, player: str) -> None:
        await self._ask("hand_over", player=player)

    async def end(self) -> None:
        await self._ask("end")

    async def _ask(self, type: str, **fields: Any) -> Frame:
        return await self.client.request(type, match=self.code, **fields)

    def _raise_if_closed(self) -> None:
        raise SkippyError("a match that was only looked at never changes: join or watch it")

    def _load(self, state: Frame) -> None:
        self.standings = self.seed = self.par = self.reason = None
        self.chat = convert(state["chat"], list[ChatLine])
        self.next_match = state["rematch"]
        self._take_fields(state)

    def _apply(self, push: Frame) -> None:
        kind = push["type"]
        if kind == "chat":
            self.chat = [*self.chat[1 - CHAT_LINES_KEPT :], convert(push, ChatLine)]
        elif kind == "rematch":
            self.next_match = push["next"]
        elif kind in _STATE_PUSHES:
            self.phase = _PHASE_AFTER.get(kind, self.phase)
            self._take_fields(push)

    def _take_fields(self, frame: Frame) -> None:
        for field in _PLAIN_FIELDS:
            if field in frame:
                setattr(self, field, frame[field])
        if "settings" in frame:
            self.settings = convert(frame["settings"], Settings)
        if frame.get("standings") is not None:
            self.standings = convert(frame["standings"], list[Player])
            self._take_rows(self.standings)
        elif "players" in frame:
            self._take_rows(convert(frame["players"], list[Player]))

    def _take_rows(self, rows: list[Player]) -> None:
        self.players = rows
