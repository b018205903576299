"""Shows what the server says of a result. Nothing here decides who won."""

from collections.abc import Sequence

from clients.cli.names import distinct_names
from clients.cli.screens.ui.words import shown
from clients.sdk import Outcome, Player, Sentence
from clients.sdk.club_replies import SeriesRow
from engine.sentences import listed
from race_server.protocol.attempts import AttemptRow
from race_server.protocol.tournament import TournamentEntrant

_NAME_WIDTH = 24
# By the key of the player's own result. `{}` is for what was won, such as " the series".
_CHEERS = {
    "result_won": "★  You win{}!",
    "result_shared": "★  You share the win!",
    "result_team_won": "★  Your team wins{}!",
    "result_team_shared": "★  Your team shares the win!",
}


def is_win(result: Sentence | None) -> bool:
    return result is not None and result.key in _CHEERS


def cheer(rows: Sequence[Player | SeriesRow], player: str, prize: str = "") -> str:
    """Congratulates a player who has won. It is empty for any other."""
    result = next((row.result for row in rows if row.player == player), None)
    return _CHEERS.get(result.key, "").format(prize) if result else ""


def headline(
    outcome: Outcome, rows: Sequence[Player | SeriesRow | TournamentEntrant | AttemptRow]
) -> str:
    """The winners are named as in `rows`, so that a look-alike has the same mark in both."""
    text, values = outcome.headline.text, outcome.headline.values
    if "name" in values or "names" in values:
        names, marked = {row.player: row.name for row in rows}, distinct_names(rows)
        winners = [player for player in outcome.winners if player in names]
        plain = listed([names[player] for player in winners])
        text = text.replace(plain, listed([shown(marked[x], _NAME_WIDTH) for x in winners]), 1)
    return shown(text) + "."


def reasons(outcome: Outcome) -> str:
    return shown(" ".join(reason.text for reason in outcome.reasons))
