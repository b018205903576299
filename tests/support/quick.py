"""What `make quick` leaves out: the paths below, and any other test that starts a deployment.

A test is skipped as soon as it asks for a server process, a group of Redis servers or a program
other than Redis, so it needs no mark. One that takes `store_options` runs on SQLite alone.
"""

from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1]
BROWSERS_AND_DEPLOYMENTS = (
    *("benchmarks", "chaos", "clients/web", "race_server/deployments", "race_server/webhooks"),
    *("race_server/archive/test_serving.py", "test_examples.py", "test_open_data.py"),
)
# These need neither, but would take more than the minute by themselves.
LONG = (
    *("clients/cli/screens", "clients/cli/commands", "engine/solver", "fuzz"),
    *("engine/race/test_properties.py", "race_server/parties/test_random_evenings.py"),
    *("race_server/admin/test_moderation.py", "race_server/parties/test_series.py"),
    "race_server/solving",
)

enabled = False


def is_long(path, among=(*BROWSERS_AND_DEPLOYMENTS, *LONG)):
    return any(path.is_relative_to(TESTS / each) for each in among)


def skip_deployment():
    """Call before starting a server process, a Redis group or another program."""
    if enabled:
        pytest.skip("a deployment, which `make test` runs")
