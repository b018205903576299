"""Turns the bytes of a record or a list of moves into text, the same way in every client."""

import codecs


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
