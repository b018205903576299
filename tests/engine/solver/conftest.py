import pytest

from engine.game import deal
from tests.support.boards import careless_line


@pytest.fixture(scope="session")
def doomed():
    """A deal, and a line whose last move, and only that, makes it impossible to win."""
    dealt = deal("example-7")
    return dealt, careless_line(dealt)
