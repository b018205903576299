"""Builds a node's webhooks from its settings. Only a server that has any imports this."""

from collections.abc import Callable

from race_server.process.config import Config, StartError
from race_server.process.node import Node
from race_server.runtime.leases import Leases
from race_server.webhooks.collector import EventCollector
from race_server.webhooks.discord import DiscordReceiver
from race_server.webhooks.election import Election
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
    """Collects events from the moment it is made, which must be before the node's work has run."""

    def __init__(self, config: Config, node: Node) -> None:
        self._node = node
        try:
            receivers = receivers_of(config)
        except ValueError as error:
            raise StartError(str(error)) from None
        self._outboxes = {x: Outbox(node.store, node.clock, x.name) for x in receivers}
        collector = EventCollector(self._outboxes, node.recorder.held)
        node.recorder.before_release.append(collector.collect_matches)
        node.tournament_follower.before_moving_on.append(collector.collect_tournament)
        node.tasks.start(node.runtime.run_chores([collector.collect_opened]))

    def start_sending(self, site: Callable[[], str]) -> None:
        node = self._node
        for receiver, outbox in self._outboxes.items():
            election = Election(Leases(node.store, f"{receiver.name}-senders"), node.clock)
            sender = WebhookSender(receiver, outbox, election, node.clock, node.metrics)
            node.tasks.start(sender.run(node.runtime, site))
