"""What `make quick` leaves out: whole folders, and any other test that starts a deployment."""

from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1]
FOLDERS = ("benchmarks", "chaos", "clients/web", "race_server/deployments")

enabled = False


def leaves_out(path):
    return enabled and any(path == TESTS / folder for folder in FOLDERS)


def skip_deployment():
    """Call before starting a server process, a Redis group or another program."""
    if enabled:
        pytest.skip("a deployment, which `make test` runs")
