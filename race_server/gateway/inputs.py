"""Checks the codes, text and keys that requests carry."""

import secrets

from engine.refusal import Refusal
from engine.text import clean_text
from race_server.protocol import normalise_code

_TITLE_LENGTH = 80


def checked_code(text: str) -> str:
    try:
        return normalise_code(text)
    except ValueError:
        raise Refusal(
            "not_found",
            "bad_code",
            "{text} is not a code: one has six letters and digits, like K7QM3X",
            text=repr(text[:20]),
        ) from None


def checked_text(text: str, limit: int, noun: str) -> str:
    # Cleaning is slow, so text that is far too long is refused without it.
    if len(text) > 4 * limit or len(cleaned := clean_text(text)) > limit:
        raise _too_long(noun, limit)
    return cleaned


def _too_long(noun: str, most: int) -> Refusal:
    if noun == "name":
        return Refusal(
            "limit", "name_too_long", "a name holds {most} characters at most", most=most
        )
    if noun == "title":
        return Refusal(
            "limit", "title_too_long", "a title holds {most} characters at most", most=most
        )
    if noun == "chat line":
        return Refusal(
            "limit", "chat_line_too_long", "a chat line holds {most} characters at most", most=most
        )
    return Refusal(
        "limit", "text_too_long", "a {noun} holds {most} characters at most", noun=noun, most=most
    )


def checked_title(text: str) -> str:
    return checked_text(text, _TITLE_LENGTH, "title")


def key_or_new(key: str | None) -> str:
    """With a key, a request can be decided again after a doubtful write, and still count once."""
    return secrets.token_urlsafe(9) if key is None else key
