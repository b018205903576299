"""What a handler knows of whoever asks: who they are, and which matches they follow."""

import contextlib
from collections.abc import Iterator

from engine.race import Race, Refusal, clean_text
from engine.race.commands import Command, Disconnect
from race_server.broadcast.broadcasters import Broadcasters
from race_server.broadcast.subscriber import Subscriber
from race_server.matches.match_type import MatchAggregate
from race_server.modes.node import Node
from race_server.protocol import normalise_code
from race_server.protocol.names import shows_something
from race_server.transport.quotas import AddressQuota
from race_server.transport.token_bucket import TokenBucket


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
    """One for each client, lasting over all its requests. Its pushes go to `subscriber`.

    `player` is empty until `hello`. `url` is the server's address for invite links, if known.
    """

    def __init__(
        self,
        subscriber: Subscriber,
        node: Node,
        broadcasters: Broadcasters,
        quota: AddressQuota,
        url: str | None,
    ) -> None:
        self.subscriber = subscriber
        self.node = node
        self.broadcasters = broadcasters
        self.quota = quota
        self.url = url
        self.session = node.presence.new_session()
        self.player = self.token = self.name = ""
        # The one name of a player with linked devices, which `hello` does not change.
        self.shared_name = ""
        self.is_bot = self.banned = False
        self.gone = False
        self.matches: dict[str, MatchAggregate] = {}
        # The codes of the matches that it joined with `ahead`. A set takes four times the memory.
        self.wants_ahead: tuple[str, ...] = ()
        # The match that `quick` sent it to, until it has joined.
        self.paired_into: str | None = None

    def note_ahead(self, code: str, *, wanted: bool) -> None:
        others = tuple(each for each in self.wants_ahead if each != code)
        self.wants_ahead = (*others, code) if wanted else others

    def checked_name(self, text: str) -> str:
        limit = self.node.limits.name_length
        name = self.checked_text(text, limit, f"a name holds {limit} characters at most")
        if not shows_something(name):
            raise Refusal("bad_request", "the name is empty, or has no character that shows")
        return name

    @staticmethod
    def checked_text(text: str, limit: int, refusal: str) -> str:
        # Cleaning is slow, so text that is far too long is refused without it.
        if len(text) > 4 * limit or len(cleaned := clean_text(text)) > limit:
            raise Refusal("limit", refusal)
        return cleaned

    def follows(self, code: str) -> bool:
        """Whether this client has joined or watched the match, and still gets its pushes."""
        match = self.matches.get(code)
        return match is not None and match.observer is not None

    def match(self, text: str) -> MatchAggregate:
        """An address that has tried too many wrong codes waits, except for its own seats."""
        if self.follows(text):
            return self.matches[text]
        code = checked_code(text)
        held = self.node.matches.held(code)
        if not (code in self.matches or (held and held.state and held.state.seat_of(self.player))):
            self.require_few_wrong_codes()
        return self.node.matches.open(code)

    def require_few_wrong_codes(self) -> None:
        self._require(self.quota.wrong_codes, "wrong codes", "address_wrong_codes")

    async def ask(self, code: str, *commands: Command) -> Race:
        return await self.match(code).ask(*commands)

    def spend_on_new_match(self) -> None:
        """Counts towards `address_matches`. So does each request that adds to the ledger."""
        if not self.quota.local:
            self._require(self.quota.matches, "new matches", "address_matches")
            self.quota.matches.spend()

    def require_connected(self) -> None:
        """A join that has waited must not take the seat from a newer connection."""
        if self.gone:
            raise Refusal("unavailable", "the connection has closed")

    @contextlib.contextmanager
    def entering(self, match: MatchAggregate) -> Iterator[None]:
        """Count as being in a match from now on, unless this is the first try and it is refused."""
        self.require_connected()
        known = self.matches.get(match.code) is match
        if not known:
            self._make_space()
            self.matches[match.code] = match
        try:
            yield
        except Refusal:
            if not known:
                self.leave(match)
            raise
        finally:
            # The connection closed meanwhile, so nobody else will clear up.
            if self.gone:
                self.leave(match)

    def leave(self, match: MatchAggregate) -> None:
        self.matches.pop(match.code, None)
        self.note_ahead(match.code, wanted=False)
        self.broadcasters.parties.leave_match(self.subscriber, match)
        if broadcaster := self.broadcasters.find(match):
            broadcaster.release(self.subscriber, self.player)
        if match.present.pop(self.session, None) and match.state and not match.state.table.finish:
            # If this write fails, `correct_sessions` makes up for it.
            match.submit([Disconnect(self.player, self.session)])

    def leave_all(self) -> None:
        self.gone = True
        self.broadcasters.parties.unfollow(self.subscriber)
        self.broadcasters.tournaments.unfollow(self.subscriber)
        for match in list(self.matches.values()):
            self.leave(match)

    def _make_space(self) -> None:
        limit = self.node.limits.connection_matches
        if len(self.matches) < limit:
            return
        for match in self.matches.values():
            if match.state is None or match.state.table.finish:
                self.leave(match)
                return
        raise Refusal("limit", f"one connection can be in {limit} running matches at most")

    def _require(self, allowance: TokenBucket, what: str, limit: str) -> None:
        if wait := allowance.wait(self.node.clock()):
            raise TooFast(f"too many {what} from your address (limit {limit})", wait)
