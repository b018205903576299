"""Watching a match: the followed boards, kept exact move by move."""

from msgspec.structs import replace

from clients.sdk.errors import Refused
from clients.sdk.frames import ask
from clients.sdk.live_match import LiveMatch
from engine.game import FACE_DOWN, Board, Card, Move
from race_server.protocol import Push, pushes, requests
from race_server.protocol.replies import MatchState, Watched
from race_server.protocol.state import Player

PAGE_SIZE = 32


class Spectator(LiveMatch):
    """A match as someone who watches sees it, with the boards of the players in `followed`.

    By player id, `boards` has each one's board (none before the start), `last_moves` the latest
    gesture, and `history` (milliseconds since the start, cards home) at each change.

    Under a spectator delay all of it is equally late, and so are the rows and the finish.
    """

    followed: list[Player]
    boards: dict[str, Board]
    last_moves: dict[str, tuple[Move, ...]]
    history: dict[str, list[tuple[int, int]]]
    _opening: Board | None

    @property
    def race_time(self) -> int:
        """The time that the boards have reached, by the server's clock: now, less the delay."""
        return int(self.client.now() - self.settings.spectator_delay * 1000)

    async def skip_delay(self) -> bool:
        """Go straight to the finish if the race is over already, and say whether it is."""
        entry = self._subscription.entry
        assert isinstance(entry, requests.Watch)
        await self._subscription.open(replace(entry, skip_delay=True))
        if self.phase != "finished":
            self._subscription.entry = entry
        return self.phase == "finished"

    async def leave(self) -> None:
        """Stop watching."""
        self._subscription.close(Refused("left", "you have stopped watching this race"))
        if self._subscription.session.connected:
            await ask(self._client, requests.Unwatch(match=self.code))

    def _load(self, state: MatchState) -> None:
        assert isinstance(state, Watched)
        self.followed, self.history, self.last_moves = state.followed, state.history, {}
        self.boards = {player: board.playable() for player, board in state.boards.items()}
        self._deal(state.opening.playable() if state.opening else None)
        super()._load(state)

    def _deal(self, opening: Board | None) -> None:
        self._opening = opening
        if self._opening:
            for row in self.followed:
                self.boards.setdefault(row.player, self._opening)
                self.history.setdefault(row.player, [(0, self._opening.home)])

    def _apply(self, push: Push) -> None:
        super()._apply(push)
        match push:
            case pushes.Started():
                self._deal(push.board.playable())
            case pushes.Moved():
                for action in push.actions:
                    self._replay(action)
            case pushes.Lobby() if self.live and self._page_has_changed():
                self._subscription.enter()

    def _page_has_changed(self) -> bool:
        """Whether someone has joined a page with room in it, or left a place on it."""
        everyone_is_listed = len(self.players) == self.total
        present = {row.player for row in self.players}
        if everyone_is_listed and any(row.player not in present for row in self.followed):
            return True
        entry = self._subscription.entry
        if not isinstance(entry, requests.Watch) or entry.follow is not None:
            return False
        return len(self.followed) < min(self.total - entry.offset, PAGE_SIZE)

    def _replay(self, action: pushes.Action) -> None:
        player = action.player
        board = before = self.boards.get(player) or self._opening
        if board is None or before is None:
            return
        moves = tuple(map(Move.parse, action.moves or ()))
        for move in moves:
            board = board.play(move, Card(action.drawn or FACE_DOWN))
        if action.board:
            board = action.board.playable()
        self.boards[player], self.last_moves[player] = board, moves
        if board.home != before.home:
            elapsed = action.at - (self.starts_at or 0)
            self.history.setdefault(player, [(0, before.home)]).append((elapsed, board.home))

    def _take_rows(self, rows: list[Player]) -> None:
        super()._take_rows(rows)
        newer = {row.player: row for row in rows}
        self.followed = [newer.get(row.player, row) for row in self.followed]
