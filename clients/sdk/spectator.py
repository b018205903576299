"""Watching a match: the followed boards, kept exact move by move."""

from collections.abc import Iterable

from msgspec import convert

from clients.sdk.connection import Frame
from clients.sdk.errors import Refused
from clients.sdk.live_match import LiveMatch
from clients.sdk.state import Player
from engine.game import FACE_DOWN, Board, Move

PAGE_SIZE = 32


class Spectator(LiveMatch):
    """`followed` holds the rows of the players whose boards are sent.

    By player id, `boards` has each one's board (none before the start), `last_moves` the latest
    gesture, and `history` (milliseconds since the start, cards home) at each change.
    """

    followed: list[Player]
    boards: dict[str, Board]
    last_moves: dict[str, tuple[Move, ...]]
    history: dict[str, list[tuple[int, int]]]
    _opening: Board | None
    _choice: Frame

    async def leave(self) -> None:
        """Stop watching."""
        self._close(Refused("left", "you have stopped watching this race"))
        if self.client.state == "connected":
            await self._ask("unwatch")

    async def _follow(self, players: Iterable[str] | None, offset: int) -> None:
        self._choice = {"offset": offset} if players is None else {"follow": list(players)}
        await self._open()

    def _entry_request(self) -> Frame:
        return {"type": "watch", **self._choice}

    def _load(self, state: Frame) -> None:
        self.followed = convert(state["followed"], list[Player])
        self.boards = {player: Board.from_json(each) for player, each in state["boards"].items()}
        self.history = convert(state["history"], dict[str, list[tuple[int, int]]])
        self.last_moves = {}
        self._deal(state["opening"])
        super()._load(state)

    def _deal(self, opening: Frame | None) -> None:
        self._opening = Board.from_json(opening) if opening else None
        if self._opening:
            for row in self.followed:
                self.boards.setdefault(row.player, self._opening)
                self.history.setdefault(row.player, [(0, self._opening.home)])

    def _apply(self, push: Frame) -> None:
        super()._apply(push)
        match push["type"]:
            case "started":
                self._deal(push["board"])
            case "moved":
                for action in push["actions"]:
                    self._replay(action)
            case "lobby" if self._entered and self._page_has_changed():
                self._enter()

    def _page_has_changed(self) -> bool:
        """Whether someone has joined a page with room in it, or left a place on it."""
        everyone_is_listed = len(self.players) == self.total
        present = {row.player for row in self.players}
        if everyone_is_listed and any(row.player not in present for row in self.followed):
            return True
        offset = self._choice.get("offset")
        return offset is not None and len(self.followed) < min(self.total - offset, PAGE_SIZE)

    def _replay(self, action: Frame) -> None:
        player = action["player"]
        board = before = self.boards.get(player) or self._opening
        if board is None or before is None:
            return
        moves = tuple(map(Move.parse, action.get("moves") or ()))
        for move in moves:
            board = board.play(move, action.get("drawn") or FACE_DOWN)
        if not moves:
            board = Board.from_json(action["board"])
        self.boards[player], self.last_moves[player] = board, moves
        if board.home != before.home:
            elapsed = action["at"] - (self.starts_at or 0)
            self.history.setdefault(player, [(0, before.home)]).append((elapsed, board.home))

    def _take_rows(self, rows: list[Player]) -> None:
        super()._take_rows(rows)
        newer = {row.player: row for row in rows}
        self.followed = [newer.get(row.player, row) for row in self.followed]
