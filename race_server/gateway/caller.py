"""What a handler knows of whoever sent a request: who they are, and what they may still use."""

from engine.refusal import Refusal
from engine.sentences import Value
from race_server.gateway.inputs import checked_text
from race_server.protocol.names import shows_something
from race_server.runtime.topics import Subscriber
from race_server.support.clock import Clock
from race_server.support.limits import Limits
from race_server.transport.quotas import AddressQuota
from race_server.transport.token_bucket import TokenBucket
from race_server.transport.writer import Outbox


class TooFast(Refusal):
    """`retry_after` is in milliseconds."""

    def __init__(self, retry_after: int, key: str, english: str, /, **values: Value) -> None:
        super().__init__("rate_limited", key, english, **values)
        self.retry_after = retry_after


class Caller(Subscriber):
    """One for each connection, lasting over all its requests.

    `player` is empty until `hello`. `url` is the server's address for invite links, if known.
    """

    def __init__(
        self,
        outbox: Outbox,
        session: str,
        quota: AddressQuota,
        url: str | None,
        clock: Clock,
        limits: Limits,
    ) -> None:
        super().__init__(outbox, session)
        self.quota = quota
        self.url = url
        self.clock = clock
        self.limits = limits
        self.token = ""
        # The one name of a player with linked devices, which `hello` does not change.
        self.shared_name = ""
        self.is_bot = False

    def checked_name(self, text: str) -> str:
        name = checked_text(text, self.limits.name_length, "name")
        if not shows_something(name):
            raise Refusal(
                "bad_request", "empty_name", "the name is empty, or has no character that shows"
            )
        return name

    def require_few_wrong_codes(self) -> None:
        self._require(self.quota.wrong_codes, "wrong codes", "address_wrong_codes")

    def spend_on_new_match(self) -> None:
        """Counts towards `address_matches`. So does each request that adds to the ledger."""
        if not self.quota.local:
            self._require(self.quota.matches, "new matches", "address_matches")
            self.quota.matches.spend()

    def _require(self, allowance: TokenBucket, what: str, limit: str) -> None:
        if wait := allowance.wait(self.clock()):
            raise TooFast(
                wait,
                "too_many",
                "too many {what} from your address (limit {limit})",
                what=what,
                limit=limit,
            )
