"""Builds a node's webhooks from its settings. Only a server that has any imports this."""

from collections.abc import Callable

from race_server.matches.match_type import Matches
from race_server.process.config import Config, StartError
from race_server.runtime.runtime import Runtime
from race_server.webhooks.collector import EventCollector
from race_server.webhooks.discord import DiscordReceiver
from race_server.webhooks.outbox import Outbox
from race_server.webhooks.receiver import Receiver
from race_server.webhooks.sender import WebhookSender
from race_server.webhooks.signed import SignedReceiver


def receivers_of(config: Config) -> list[Receiver]:
    """Raises `ValueError` for a bad setting, without repeating it."""
    receivers: list[Receiver] = []
    if config.webhook:
        receivers.append(SignedReceiver(config.webhook, config.webhook_secret or ""))
    elif config.webhook_secret:
        raise ValueError("--webhook-secret needs a --webhook to sign for")
    if config.discord_webhook:
        receivers.append(DiscordReceiver(config.discord_webhook))
    return receivers


class Webhooks:
    """Collects events from the moment it is made, which must be before any match is loaded."""

    def __init__(self, config: Config, runtime: Runtime, matches: Matches) -> None:
        self._runtime = runtime
        try:
            receivers = receivers_of(config)
        except ValueError as error:
            raise StartError(str(error)) from None
        self._outboxes = {x: Outbox(runtime.store, runtime.clock, x.name) for x in receivers}
        self.collector = EventCollector(self._outboxes, matches, runtime.clock)

    def start_sending(self, site: Callable[[], str | None]) -> None:
        """`site` gives the server's address, which is known only once it listens."""
        for receiver, outbox in self._outboxes.items():
            self._runtime.tasks.start(WebhookSender(receiver, outbox, self._runtime).run(site))
