"""What `/metrics` tells Prometheus."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        self.connections = self._gauge("connections", "Open websockets")
        self.matches = self._gauge("matches", "Matches held in memory")
        self.moves = self._counter("moves", "Gestures and undos stored")
        self.conflicts = self._counter("conflicts", "Appends that lost to another node")
        self.store_errors = self._counter("store_errors", "Calls to the store that failed")
        self.archive_errors = self._counter("archive_errors", "Calls to the archive that failed")
        self.webhook_errors = self._counter("webhook_errors", "Webhooks that failed")
        self.acknowledgement = self._histogram(
            "acknowledgement", "From the first request of a commit to its replies"
        )
        self.loop_lag = self._histogram("loop_lag", "How late the event loop runs a timer")

    def render(self) -> bytes:
        return generate_latest(self._registry)

    def _gauge(self, name: str, meaning: str) -> Gauge:
        return Gauge(f"skippy_{name}", meaning, registry=self._registry)

    def _counter(self, name: str, meaning: str) -> Counter:
        return Counter(f"skippy_{name}", meaning, registry=self._registry)

    def _histogram(self, name: str, meaning: str) -> Histogram:
        registry = self._registry
        return Histogram(f"skippy_{name}_seconds", meaning, registry=registry, buckets=_SECONDS)
