"""The table of attempts at one deal."""

from types import SimpleNamespace

from clients.cli.screens.ui.attempts import _times


def test_an_attempt_that_brought_no_card_home_has_no_time():
    rows = [SimpleNamespace(home=home, reached=at, penalty=0) for home, at in [(2, 1500), (1, 0)]]
    assert _times(rows) == ["0:01.5", "-"]
