"""Names and chat lines, made safe to print anywhere."""

import codecs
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
    """Read UTF-8, or UTF-16 as PowerShell writes it. Raises `UnicodeError` with the advice."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise UnicodeError("is not text in UTF-8 or UTF-16: save it as UTF-8")
    return text
