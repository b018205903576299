"""How a match behaves. Each mode of play chooses a policy, so the rules need not know the modes."""

from typing import NamedTuple


class MatchPolicy(NamedTuple):
    """Fixed when the match is created. Times are milliseconds since the epoch.

    The default is a race among friends. A match has no host if it is created with the host `""`.
    """

    # One player's attempt on fixed terms: locked, with no bots, change of settings or rematch.
    solo: bool = False
    # It can't be made public, because it links to a match that may be private.
    always_private: bool = False
    # The countdown begins once this many are seated, ready or not.
    starts_with: int | None = None
    # A player who disconnects in the lobby loses the seat.
    unseats_absent: bool = False
    # The lobby expires by then, even with players in it.
    lobby_closes_at: int | None = None
    # Until then nobody sees the seed or another's board, even after the finish.
    sealed_until: int | None = None
    # A heat is for these players only. It starts once all are seated, or by then with any who are.
    entrants: tuple[str, ...] = ()
    starts_by: int | None = None
    # Other matches play this deal, so it stays closed after the finish, until `Unsealed`.
    sealed: bool = False

    @property
    def is_heat(self) -> bool:
        return self.starts_by is not None
