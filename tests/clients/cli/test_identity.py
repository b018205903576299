import os
import stat

import pytest

from clients.cli.profile.identity import IdentityError, load_identity


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SKIPPY_HOME", str(tmp_path))
    return tmp_path


def test_a_player_is_the_same_next_time():
    first = load_identity()
    assert len(first.token) >= 16
    assert load_identity() == first


def test_the_login_name_is_used_only_if_it_is_chosen(home, monkeypatch):
    monkeypatch.setenv("LOGNAME", "alovelace")
    assert load_identity().name != "alovelace"
    saved_unasked = '{"name": "alovelace", "token": "t", "per_server": true}'
    (home / "profiles" / "default.json").write_text(saved_unasked)
    name, token = load_identity()
    assert load_identity() == (name, "t") != ("alovelace", token)
    load_identity(name="alovelace")
    assert load_identity().name == "alovelace"


def test_a_new_name_is_remembered_and_keeps_the_token():
    token = load_identity().token
    assert load_identity(name="Zoë [b]") == load_identity() == ("Zoë [b]", token)


def test_profiles_are_different_players_named_after_them():
    assert load_identity("Bo").name == "Bo"
    assert load_identity("bo").token == load_identity("Bo").token != load_identity().token


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_only_the_owner_can_read_a_token(home):
    load_identity(name="Ada")
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (home / "profiles").iterdir()]
    assert modes == [0o600]


def test_a_profile_name_is_no_path():
    with pytest.raises(IdentityError, match="letters, digits"):
        load_identity("../elsewhere")


def test_a_damaged_profile_is_reported_and_left_alone(home):
    load_identity()
    path = home / "profiles" / "default.json"
    path.write_text('{"token": ')
    with pytest.raises(IdentityError, match=r"default\.json is damaged"):
        load_identity(name="Ada")
    assert path.read_text() == '{"token": '


def test_a_folder_that_cannot_be_made_is_named(home):
    (home / "profiles").write_text("a file in the way")
    with pytest.raises(IdentityError, match=r"can't use .*profiles"):
        load_identity()
