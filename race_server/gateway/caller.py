"""What a handler knows of whoever sent a request: who they are, and what they may still use."""

from collections.abc import Callable, Container
from contextlib import suppress
from typing import Literal

from engine.refusal import Refusal
from engine.sentences import Value
from race_server.gateway.inputs import checked_text
from race_server.protocol import normalise_code
from race_server.protocol.identity import player_id
from race_server.protocol.names import shows_something
from race_server.runtime.topics import Subscriber
from race_server.support.clock import Clock
from race_server.support.limits import Limits
from race_server.transport.quotas import AddressQuota
from race_server.transport.writer import Outbox

# Where a connection to a shared server comes from: through its tunnel, or from its own computer.
Place = Literal["tunnel", "operator"]


class TooFast(Refusal):
    """`retry_after` is in milliseconds."""

    def __init__(self, retry_after: int, key: str, english: str, /, **values: Value) -> None:
        super().__init__("rate_limited", key, english, **values)
        self.retry_after = retry_after


class Caller(Subscriber):
    """One for each connection, lasting over all its requests.

    `player` is empty until `hello`. `url` is the server's address for invite links, if known.
    `open_to_banned` has the types of request that a banned player may still send.
    """

    def __init__(
        self,
        outbox: Outbox,
        session: str,
        quota: AddressQuota,
        url: str | None,
        clock: Clock,
        limits: Limits,
        open_to_banned: Container[str],
    ) -> None:
        super().__init__(outbox, session)
        self.quota = quota
        self.url = url
        self.clock = clock
        self.limits = limits
        self._open_to_banned = open_to_banned
        self.place: Place | None = None
        self.network = b""
        self.token = ""
        # The one name of a player with linked devices, which `hello` does not change.
        self.shared_name = ""
        self.is_bot = False
        # What ends each subscription to a reply, by the number that the client gave it.
        self.subscriptions: dict[int, Callable[[], None]] = {}

    def end_subscription(self, number: int) -> None:
        if end := self.subscriptions.pop(number, None):
            end()

    def unsubscribe_all(self) -> None:
        super().unsubscribe_all()
        for number in list(self.subscriptions):
            self.end_subscription(number)

    def may_send(self, request_type: str) -> bool:
        return not self.banned or request_type in self._open_to_banned

    @property
    def may_be_a_stranger(self) -> bool:
        return self.place == "tunnel" and self.player == player_id(self.token)

    def checked_name(self, text: str) -> str:
        name = checked_text(text, self.limits.name_length, "name")
        if not shows_something(name):
            raise Refusal(
                "bad_request", "empty_name", "the name is empty, or has no character that shows"
            )
        return name

    def require_few_wrong_codes(self) -> None:
        if wait := self.quota.wrong_codes.wait(self.clock()):
            raise TooFast(
                wait,
                "too_many_wrong_codes",
                "too many wrong codes from your address (limit address_wrong_codes)",
            )

    def spend_on_new_match(self) -> None:
        """Counts towards `address_matches`. So does each request that adds to the ledger."""
        if not self.quota.local:
            if wait := self.quota.matches.wait(self.clock()):
                raise TooFast(
                    wait,
                    "too_many_new_matches",
                    "too many new matches from your address (limit address_matches)",
                )
            self.quota.matches.spend()

    def spend_on_change(self, code: str | None) -> None:
        """Counts for `address_changes`, and for `player_changes` to what has that code."""
        quota, now, allowances = self.quota, self.clock(), {}
        if code is not None:
            # All spellings of a code share an allowance, and so does all text that is no code.
            key = self.player, ""
            with suppress(ValueError):
                key = self.player, normalise_code(code)
            allowances["player_changes"] = quota.allowance(key, self.limits.player_changes, now)
        if not quota.local:
            allowances["address_changes"] = quota.changes
        for limit, allowance in allowances.items():
            if wait := allowance.wait(now):
                raise TooFast(
                    wait,
                    "too_many_changes",
                    "too many changes in a minute (limit {limit})",
                    limit=limit,
                )
        for allowance in allowances.values():
            allowance.spend()
