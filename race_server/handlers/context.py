"""Who is at the other end of a websocket, and which matches they are in."""

import base64
import contextlib
import hashlib
from collections.abc import Iterator

from engine.race import Race, Refusal, clean_text
from engine.race.commands import Command, Disconnect
from race_server.broadcast.broadcaster import Broadcasters
from race_server.modes.node import Node
from race_server.protocol import normalise_code
from race_server.runtime.aggregate import Room
from race_server.transport.addresses import AddressQuota
from race_server.transport.socket import Socket
from race_server.transport.token_bucket import TokenBucket


def player_id(token: str) -> str:
    return base64.b32encode(hashlib.sha256(token.encode()).digest())[:20].decode().lower()


def checked_code(text: str) -> str:
    try:
        return normalise_code(text)
    except ValueError as error:
        raise Refusal("not_found", str(error)) from None


class TooFast(Refusal):
    """`retry_after` is in milliseconds."""

    def __init__(self, message: str, retry_after: int) -> None:
        super().__init__("rate_limited", message)
        self.retry_after = retry_after


class RequestContext:
    """`player` is empty until `hello`. `url` is the server's address for invite links, if known."""

    def __init__(
        self,
        socket: Socket,
        node: Node,
        audiences: Broadcasters,
        visitor: AddressQuota,
        url: str | None,
    ) -> None:
        self.socket = socket
        self.node = node
        self.audiences = audiences
        self.visitor = visitor
        self.url = url
        self.session = node.presence.new_session()
        self.player = self.token = self.name = ""
        self.is_bot = False
        self.gone = False
        self.rooms: dict[str, Room] = {}

    def checked_name(self, text: str) -> str:
        limit = self.node.limits.name_length
        name = self.checked_text(text, limit, f"a name holds {limit} characters at most")
        if not name:
            raise Refusal("bad_request", "the name is empty")
        return name

    @staticmethod
    def checked_text(text: str, limit: int, refusal: str) -> str:
        # Cleaning is slow, so text that is far too long is refused without it.
        if len(text) > 4 * limit or len(cleaned := clean_text(text)) > limit:
            raise Refusal("limit", refusal)
        return cleaned

    def room(self, text: str) -> Room:
        """An address that has tried too many wrong codes waits, except for its own seats."""
        code = checked_code(text)
        held = self.node.rooms.held(code)
        if not (code in self.rooms or (held and held.race and held.race.seat_of(self.player))):
            self.require_few_wrong_codes()
        return self.node.rooms.open(code)

    def require_few_wrong_codes(self) -> None:
        self._require(self.visitor.wrong_codes, "wrong codes", "address_wrong_codes")

    async def ask(self, code: str, *commands: Command) -> Race:
        return await self.room(code).ask(*commands)

    def spend_on_new_match(self) -> None:
        if not self.visitor.local:
            self._require(self.visitor.matches, "new matches", "address_matches")
            self.visitor.matches.spend()

    @contextlib.contextmanager
    def entering(self, room: Room) -> Iterator[None]:
        """Count as being in a room from now on, unless this is the first try and it is refused."""
        if self.gone:
            # A join that waited in the queue must not take the seat from a newer connection.
            raise Refusal("unavailable", "the connection has closed")
        known = self.rooms.get(room.code) is room
        if not known:
            self._make_space()
            self.rooms[room.code] = room
        try:
            yield
        except Refusal:
            if not known:
                self.leave(room)
            raise
        finally:
            # The socket closed meanwhile, so nobody else will clear up.
            if self.gone:
                self.leave(room)

    def leave(self, room: Room) -> None:
        self.rooms.pop(room.code, None)
        if audience := self.audiences.find(room):
            audience.release(self.socket, self.player)
        if room.present.pop(self.session, None) and room.race and not room.race.table.finish:
            # If this write fails, the keeper makes up for it.
            room.submit([Disconnect(self.player, self.session)], lambda *_: None)

    def leave_all(self) -> None:
        self.gone = True
        for room in list(self.rooms.values()):
            self.leave(room)

    def _make_space(self) -> None:
        limit = self.node.limits.connection_matches
        if len(self.rooms) < limit:
            return
        for room in self.rooms.values():
            if room.race is None or room.race.table.finish:
                self.leave(room)
                return
        raise Refusal("limit", f"one connection can be in {limit} running matches at most")

    def _require(self, allowance: TokenBucket, what: str, limit: str) -> None:
        if wait := allowance.wait(self.node.clock()):
            raise TooFast(f"too many {what} from your address (limit {limit})", wait)
