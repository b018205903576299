"""Who the player is: a secret and a name, kept in the user's data folder.

Each server gets a token of its own, derived from the secret and the server's address. A profile
from the first release has one old token that all servers got, and notes which each gets now.
"""

import copy
import getpass
import hmac
import json
import os
import re
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import msgspec
import platformdirs

from race_server.support import private_files

DEFAULT_PROFILE = "default"
_OUR_FILES = r"(profiles|games|games/finished)(/[^/]+\.(json|draft)(#\w+)?)?|preferences(/\w+)?"

_MOODS = "Brisk Lucky Merry Nimble Plucky Quiet Sunny Swift Witty Bold Keen Jolly"
_ANIMALS = "Otter Heron Fox Wombat Lynx Robin Hare Panda Koala Finch Gecko Seal"


class IdentityError(ValueError):
    """A profile can't be read or saved. The message is written for the player."""


class Identity(NamedTuple):
    """`token` is the profile's secret. What a server gets is `token_for` it."""

    name: str
    token: str


class _Profile(msgspec.Struct, omit_defaults=True):
    name: str
    token: str
    per_server: bool = False
    servers: dict[str, str] = {}
    # Earlier versions saved the login name unasked. It stays only if the player has chosen it.
    chose_login_name: bool = False


def data_folder() -> Path:
    """`SKIPPY_HOME`, or else this system's place for a user's data.

    Earlier releases left the terminal's files there open to other users, so it closes them.
    """
    if home := os.environ.get("SKIPPY_HOME"):
        folder = Path(home).expanduser()
    else:
        folder = platformdirs.user_data_path("skippy-race", appauthor=False)
    private_files.protect(folder, _OUR_FILES)
    return folder


def load_identity(profile: str | None = None, name: str | None = None) -> Identity:
    """A profile's identity, made on first use. A `name` is remembered for next time."""

    def rename(saved: _Profile) -> None:
        if name and name.strip():
            saved.name, saved.chose_login_name = name, name == _login_name()
        elif _is_default(profile) and saved.name == _login_name() and not saved.chose_login_name:
            saved.name = _made_up_name()

    saved = _open(profile, rename)
    return Identity(saved.name, saved.token)


def token_for(server: str, profile: str | None = None) -> str | None:
    """The token for a server's address, or None if an old profile has yet to `choose_token`."""
    saved = _open(profile)
    if not saved.per_server:
        return saved.servers.get(_server_key(server))
    return hmac.new(saved.token.encode(), _server_key(server).encode(), "sha256").hexdigest()


def choose_token(server: str, profile: str | None, *, old: bool) -> str:
    """Settles whether a server gets an old profile's token or a new one, and gives that token."""

    # A new one is random: servers that know the old token could work out any derived from it.
    def choose(saved: _Profile) -> None:
        saved.servers.setdefault(_server_key(server), saved.token if old else secrets.token_hex(32))

    return _open(profile, choose).servers[_server_key(server)]


def _server_key(server: str) -> str:
    """One spelling for an address. A server's word for who it is would let it pose as another."""
    parts = urlsplit(server)
    host = "127.0.0.1" if parts.hostname in ("localhost", "::1") else parts.hostname
    port = parts.port or (443 if parts.scheme == "https" else 80)
    return f"{parts.scheme}://{host}:{port}{parts.path.rstrip('/')}"


def _open(profile: str | None, change: Callable[[_Profile], None] = lambda _: None) -> _Profile:
    """Reads a profile, or makes it, and saves what `change` does to it."""
    profile = profile or DEFAULT_PROFILE
    if not re.fullmatch(r"[\w-]{1,40}", profile):
        raise IdentityError("a profile's name is up to 40 letters, digits, - and _")
    path = data_folder() / "profiles" / f"{profile.lower()}.json"
    try:
        if not path.exists():
            name = _made_up_name() if _is_default(profile) else profile
            new = _Profile(name, secrets.token_urlsafe(24), per_server=True)
            _save(path, new, replace=False)
        saved = _read(path)
        before = copy.deepcopy(saved)
        change(saved)
        if saved != before:
            _save(path, saved, replace=True)
    except OSError as error:
        raise IdentityError(f"can't use {path}: {error.strerror}") from None
    return saved


def _is_default(profile: str | None) -> bool:
    return (profile or DEFAULT_PROFILE).lower() == DEFAULT_PROFILE


def _made_up_name() -> str:
    """Everyone on a server sees a name, so it tells nothing until the player chooses one."""
    return f"{secrets.choice(_MOODS.split())} {secrets.choice(_ANIMALS.split())}"


def _login_name() -> str | None:
    try:
        return getpass.getuser()
    except (ImportError, KeyError, OSError):
        return None


def _read(path: Path) -> _Profile:
    try:
        return msgspec.convert(json.loads(path.read_bytes()), _Profile)
    except (ValueError, msgspec.ValidationError):
        advice = "mend it, or delete it to start as a new player"
        raise IdentityError(f"{path} is damaged: {advice}") from None


def _save(path: Path, saved: _Profile, *, replace: bool) -> None:
    private_files.make_folder(path.parent)
    # Of two first runs at once, the second takes the token that the first one saved.
    private_files.write_whole(path, msgspec.json.encode(saved), replace=replace)
