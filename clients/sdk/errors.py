"""What the SDK raises. Each message is written for a player."""


class SkippyError(Exception):
    """Any error of the SDK. Raised as itself for a link or an address that can't be read."""


class Unreachable(SkippyError):
    """No server answered in time. A request that was under way may still have been applied."""


class Refused(SkippyError):
    """A request was refused. `code` is a protocol error code, and `key` may name the cause."""

    def __init__(self, code: str, message: str, key: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.key = key
