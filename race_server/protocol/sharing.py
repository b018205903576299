"""What the server tells every connection about itself."""

from typing import Annotated

from race_server.protocol.base import Push, about


class Address(Push, frozen=True):
    """The address for invite links has changed, because a tunnel opened or closed.

    Sent to every connection.
    """

    url: Annotated[str | None, about("Takes the place of the `url` that `hello` gave.")]
