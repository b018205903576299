import pytest

from clients.cli.tui.ui import page


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SKIPPY_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(page, "DEAF_SECONDS", 0.01)
    return tmp_path / "home"
