"""Lets the workers of one server add up their metrics, in memory that they share.

prometheus-client's own way is a folder of files, which a cleaner of temporary files deletes.
"""

import ctypes
import itertools
import multiprocessing

from prometheus_client import values

_VALUES_A_WORKER = 1024


class SharedValues:
    """A row of numbers for each worker. The parent makes it, and passes it to each as it starts.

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
