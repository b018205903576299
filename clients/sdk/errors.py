"""What the SDK raises. Each message is written for a player."""

from collections.abc import Mapping


class SkippyError(Exception):
    """Any error of the SDK. Raised as itself for a link or an address that can't be read."""


class Unreachable(SkippyError):
    """No server answered in time. A request that was under way may still have been applied."""


class Refused(SkippyError):
    """A request was refused. `code` is a protocol error code.

    If the server refused it, `key` names the exact cause, and `values` fill in its sentence. The
    SDK itself raises it for a word that is no setting, for a value that can't be sent, for a move
    while not `racing`, and for a wait on a match that is `closed`.
    """

    def __init__(
        self, code: str, message: str, key: str | None = None, values: Mapping[str, object] = {}
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.key = key
        self.values = values

    def anew(self) -> "Refused":
        """A copy to raise, since raising one error again and again grows its traceback."""
        return Refused(self.code, self.message, self.key, self.values)
