"""What a handler knows of whoever sent a request: who they are, and what they may still use."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.refusal import Refusal
from engine.sentences import Value
from race_server.gateway.inputs import checked_text
from race_server.protocol.names import shows_something
from race_server.runtime.aggregate import AnyAggregate
from race_server.support.clock import Clock
from race_server.support.limits import Limits
from race_server.transport.quotas import AddressQuota
from race_server.transport.subscriber import Subscriber
from race_server.transport.token_bucket import TokenBucket


class TooFast(Refusal):
    """`retry_after` is in milliseconds."""

    def __init__(self, retry_after: int, key: str, english: str, /, **values: Value) -> None:
        super().__init__("rate_limited", key, english, **values)
        self.retry_after = retry_after


class CallerHooks(NamedTuple):
    """What features do when a caller stops following everything, or takes a new name."""

    left: Sequence[Callable[["Caller"], None]] = ()
    renamed: Sequence[Callable[["Caller"], None]] = ()


class Caller:
    """One for each connection, lasting over all its requests. Its pushes go to `subscriber`.

    `player` is empty until `hello`. `url` is the server's address for invite links, if known.
    """

    def __init__(
        self,
        subscriber: Subscriber,
        session: str,
        quota: AddressQuota,
        url: str | None,
        clock: Clock,
        limits: Limits,
        hooks: CallerHooks,
    ) -> None:
        self.subscriber = subscriber
        self.session = session
        self.quota = quota
        self.url = url
        self.clock = clock
        self.limits = limits
        self._hooks = hooks
        self.player = self.token = self.name = ""
        # The one name of a player with linked devices, which `hello` does not change.
        self.shared_name = ""
        self.is_bot = self.banned = False
        self.gone = False
        # The matches that it has joined or watched, by their codes.
        self.entered: dict[str, AnyAggregate] = {}
        # The codes of the matches that it joined with `ahead`. A set takes four times the memory.
        self.wants_ahead: tuple[str, ...] = ()
        # The match that `quick` sent it to, until it has joined.
        self.paired_into: str | None = None

    def note_ahead(self, code: str, *, wanted: bool) -> None:
        others = tuple(each for each in self.wants_ahead if each != code)
        self.wants_ahead = (*others, code) if wanted else others

    def checked_name(self, text: str) -> str:
        name = checked_text(text, self.limits.name_length, "name")
        if not shows_something(name):
            raise Refusal(
                "bad_request", "empty_name", "the name is empty, or has no character that shows"
            )
        return name

    def follows(self, code: str) -> bool:
        """Whether this caller has joined or watched the match, and still gets its pushes."""
        match = self.entered.get(code)
        return match is not None and match.observer is not None

    def require_few_wrong_codes(self) -> None:
        self._require(self.quota.wrong_codes, "wrong codes", "address_wrong_codes")

    def spend_on_new_match(self) -> None:
        """Counts towards `address_matches`. So does each request that adds to the ledger."""
        if not self.quota.local:
            self._require(self.quota.matches, "new matches", "address_matches")
            self.quota.matches.spend()

    def require_connected(self) -> None:
        """A join that has waited must not take the seat from a newer connection."""
        if self.gone:
            raise Refusal("unavailable", "connection_closed", "the connection has closed")

    def announce_name(self) -> None:
        for renamed in self._hooks.renamed:
            renamed(self)

    def leave_all(self) -> None:
        for left in self._hooks.left:
            left(self)

    def _require(self, allowance: TokenBucket, what: str, limit: str) -> None:
        if wait := allowance.wait(self.clock()):
            raise TooFast(
                wait,
                "too_many",
                "too many {what} from your address (limit {limit})",
                what=what,
                limit=limit,
            )
