"""Codes that people read aloud and type."""

# No 0, O, 1, I or L, which look alike, and no U, which looks like V.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
CODE_LENGTH = 6
# What sticks to the end of a link in a sentence, in quotes or in Markdown, spaces included.
PUNCTUATION = (
    ".,;:!?'\"`*_)]>…»«”“’。，、！？）」 \t\r\n\u00a0\u200b\u202f\u3000"
    # Arabic's own punctuation, and the invisible marks that keep a link left to right in it.
    "\u060c\u061b\u061f\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
)


def normalise_code(text: str) -> str:
    """A code in capitals; raises `ValueError` for text that can't be one."""
    code = text.strip().upper()
    if len(code) != CODE_LENGTH or code.strip(ALPHABET):
        raise ValueError(
            f"{text[:20]!r} is not a code: one has six letters and digits, like K7QM3X"
        )
    return code


def code_from(digest: bytes, length: int = CODE_LENGTH) -> str:
    number, letters = int.from_bytes(digest), []
    for _ in range(length):
        number, position = divmod(number, len(ALPHABET))
        letters.append(ALPHABET[position])
    return "".join(letters)
