"""What the game raises. Each message is written for a player."""


class NotationError(ValueError):
    """Text that is no move, board or seed at all."""


class IllegalMove(ValueError):
    """A well-formed move that the rules refuse on this board."""
