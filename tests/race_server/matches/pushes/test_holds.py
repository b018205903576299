"""How long a move waits for others to share its push."""

from types import SimpleNamespace

import pytest

from race_server.matches.pushes import progress


@pytest.mark.parametrize(
    ("racers", "followers", "waited", "since_last_push", "hold"),
    [
        (4, 0, 0, 9, 120),
        (4, 0, 30, 9, 90),
        (4, 1_000, 0, 9, 70),
        (4, 1_000, 60, 9, 20),
        (100, 100, 0, 9, 45),
        (4, 5_000, 0, 900, 0),
        (4, 5_000, 0, 10, 50),
    ],
)
def test_a_hold_in_ms(monkeypatch, racers, followers, waited, since_last_push, hold):
    monkeypatch.setattr(progress, "monotonic", lambda: since_last_push / 1000)
    race = SimpleNamespace(seats=range(racers))
    assert progress.hold_seconds(race, followers, waited / 1000, 0) * 1000 == pytest.approx(hold)
