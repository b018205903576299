"""What a player's name shows, which the server and its clients must agree on."""

import regex

from race_server.support.limits import Limits

# The blank Braille pattern and the null notehead draw nothing, though Unicode has them as symbols.
_UNSEEN = regex.compile(r"[\p{Default_Ignorable_Code_Point}\s\u2800\U0001d159]")
_SHAPE = regex.compile(r"\P{Mark}")


def without_blanks(name: str) -> str:
    """The characters of a name that draw something."""
    return _UNSEEN.sub("", name)


def shows_something(name: str) -> bool:
    return _SHAPE.search(without_blanks(name)) is not None


def is_fit_name(name: str) -> bool:
    """Whether a server with the default limits takes this name, once it has been cleaned."""
    return shows_something(name) and len(name) <= Limits().name_length
