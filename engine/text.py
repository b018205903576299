"""Names and chat lines, made safe to print anywhere."""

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
