"""What `/metrics` tells Prometheus, from one process or summed over several workers."""

import ctypes
import itertools
import multiprocessing

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest, values

_VALUES_A_WORKER = 1024
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)


class Metrics:
    """What `/metrics` reports to Prometheus. With `--workers`, each figure is their sum.

    Scrape each node directly, since a forwarded request gets 404.
    """

    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        self.connections = self._gauge("connections", "Open websockets.")
        self.matches = self._gauge(
            "matches", "Matches in memory. One that nobody is in leaves after 30 seconds."
        )
        self.moves = self._counter("moves", "Gestures and undos stored.")
        self.conflicts = self._counter(
            "conflicts", "Appends that lost to another node and were decided again. It is no fault."
        )
        self.store_errors = self._counter(
            "store_errors", "Calls to the store that failed. Alert on any rise."
        )
        self.archive_errors = self._counter("archive_errors", "Calls to the archive that failed.")
        self.webhook_errors = self._counter(
            "webhook_errors", "Webhooks that failed or were given up."
        )
        self.reports = self._counter("reports", "Reports of players, once for each reporter.")
        self.acknowledgement = self._histogram(
            "acknowledgement", "From the first request of a commit to its replies."
        )
        self.loop_lag = self._histogram(
            "loop_lag", "How late timers run. If it grows, add workers."
        )

    def render(self) -> bytes:
        return generate_latest(self._registry)

    def _gauge(self, name: str, meaning: str) -> Gauge:
        return Gauge(f"skippy_{name}", meaning, registry=self._registry)

    def _counter(self, name: str, meaning: str) -> Counter:
        return Counter(f"skippy_{name}", meaning, registry=self._registry)

    def _histogram(self, name: str, meaning: str) -> Histogram:
        registry = self._registry
        return Histogram(f"skippy_{name}_seconds", meaning, registry=registry, buckets=_SECONDS)


class SharedValues:
    """Shared memory with a row of numbers for each worker. The parent passes it to each.

    prometheus-client's multiprocess mode uses temporary files instead, and reports nothing once
    the system has cleaned those up.
    Values are matched by the order in which they are made, so metrics can't have labels.
    """

    def __init__(self, workers: int) -> None:
        self._numbers = multiprocessing.RawArray(ctypes.c_double, workers * _VALUES_A_WORKER)

    def use_row(self, worker: int) -> None:
        """From now on, each metric of this process writes to that row, and reads the sum of all."""
        numbers, columns = self._numbers, itertools.count()

        class SharedValue(values.MutexValue):
            def __init__(self, kind: str, *names: object, **options: object) -> None:
                super().__init__(kind, *names, **options)  # type: ignore[no-untyped-call]
                self._column = next(columns)
                self._own = worker * _VALUES_A_WORKER + self._column
                # Counts go on from those of the worker that this one replaces.
                if kind == "gauge":
                    self.set(0)

            def inc(self, amount: float) -> None:
                numbers[self._own] += amount

            def set(self, value: float, timestamp: float | None = None) -> None:
                numbers[self._own] = value

            def get(self) -> float:
                return float(sum(numbers[self._column :: _VALUES_A_WORKER]))

        values.ValueClass = SharedValue
