"""Who the player is: a secret token and a name, kept in the user's data folder."""

import getpass
import json
import os
import re
import secrets
import tempfile
from pathlib import Path
from typing import NamedTuple

import platformdirs

DEFAULT_PROFILE = "default"


class IdentityError(ValueError):
    """A profile can't be read or saved. The message is written for the player."""


class Identity(NamedTuple):
    name: str
    token: str


def data_folder() -> Path:
    """`SKIPPY_HOME`, or else this system's place for a user's data."""
    if home := os.environ.get("SKIPPY_HOME"):
        return Path(home).expanduser()
    return platformdirs.user_data_path("skippy-race", appauthor=False)


def load_identity(profile: str | None = None, name: str | None = None) -> Identity:
    """A profile's identity, made on first use. A `name` is remembered for next time."""
    profile = profile or DEFAULT_PROFILE
    if not re.fullmatch(r"[\w-]{1,40}", profile):
        raise IdentityError("a profile's name is up to 40 letters, digits, - and _")
    path = data_folder() / "profiles" / f"{profile.lower()}.json"
    try:
        if not path.exists():
            _save(path, Identity(_first_name(profile), secrets.token_urlsafe(24)), replace=False)
        identity = _read(path)
        if name and name.strip() and name != identity.name:
            identity = identity._replace(name=name)
            _save(path, identity, replace=True)
    except OSError as error:
        raise IdentityError(f"can't use {path}: {error.strerror}") from None
    return identity


def _first_name(profile: str) -> str:
    if profile != DEFAULT_PROFILE:
        return profile
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "Player"


def _read(path: Path) -> Identity:
    try:
        saved = json.loads(path.read_bytes())
    except ValueError:
        saved = None
    match saved:
        case {"name": str(name), "token": str(token)}:
            return Identity(name, token)
    raise IdentityError(f"{path} is damaged: mend it, or delete it to start as a new player")


def _save(path: Path, identity: Identity, *, replace: bool) -> None:
    """Write the file whole, readable by its owner only."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "w") as file:
            json.dump(identity._asdict(), file)
        # Of two first runs at once, the second takes the token that the first one saved.
        if replace or not path.exists():
            Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
