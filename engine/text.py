"""Text from users: files as they save them, and names and chat made safe to print."""

import json
import unicodedata

# Joiners shape emoji and some scripts. Other invisible characters can reorder or hide text.
_JOINERS = "\u200c\u200d"
_UNPRINTABLE = ("Cc", "Cf", "Cs")


def clean_text(text: str) -> str:
    """One line, without control characters or direction overrides."""
    if text.isprintable():
        return " ".join(text.split())
    kept = "".join(
        character
        for character in text
        if character in _JOINERS
        or character in "\t\n\r"
        or unicodedata.category(character) not in _UNPRINTABLE
    )
    return " ".join(kept.split())


def decode_text(data: bytes) -> str:
    """A file's text, from UTF-8, UTF-16 or UTF-32, with or without a byte order mark.

    Records and moves are ASCII, so a byte of another encoding is in a comment, or fails its line.
    """
    return data.decode(json.detect_encoding(data), "replace")
