"""Programs that tests depend on. Without one a test is skipped, except in CI, where it fails."""

import os
import shutil

import pytest

from tests.support import quick


def need(*names):
    """The path of the first of these programs that is on PATH."""
    if "redis-server" not in names:
        quick.skip_deployment()
    for name in names:
        if path := shutil.which(name):
            return path
    message = f"install {' or '.join(names)} to run this test (`make test` tries to)"
    if os.environ.get("CI", "").lower() in ("true", "1"):
        pytest.fail(message, pytrace=False)
    pytest.skip(message)
