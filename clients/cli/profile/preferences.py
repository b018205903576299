"""Small choices that the terminal remembers, one file each in the data folder."""

import contextlib
from typing import Literal

from clients.cli.profile.identity import data_folder
from race_server.support import private_files

Preference = Literal["keys", "lesson", "hidden", "servers"]


def recall(name: Preference) -> str:
    """The remembered value, or an empty text if there is none."""
    try:
        return (data_folder() / "preferences" / name).read_text("utf-8-sig", "replace").strip()
    except OSError:
        return ""


def remember(name: Preference, value: str) -> None:
    """Save a value if the folder allows it: none of them is worth stopping a game for."""
    folder = data_folder() / "preferences"
    with contextlib.suppress(OSError):
        private_files.make_folder(folder)
        private_files.write_whole(folder / name, value.encode())


def recall_list(name: Preference) -> list[str]:
    return recall(name).split()


def remember_list(name: Preference, words: list[str], most: int) -> None:
    """Save the first `most` different words."""
    remember(name, "\n".join([*dict.fromkeys(words)][:most]))
