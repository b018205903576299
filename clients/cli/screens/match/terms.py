"""How a race is won, in words: the goal, the cost of wasted moves, and who can still win."""

from rich.text import Text

from clients.cli.screens.ui.theme import BAD, TITLE
from clients.cli.screens.ui.words import clock, count, ordinal, shown
from clients.sdk import Match, Player, Seat

# A player is warned once no more than this many free moves are left.
_WARNING = 30


def how_to_win(match: Match) -> list[str]:
    goal = match.you.goal if isinstance(match, Seat) else match.settings.goal
    handicaps = any(row.goal != goal for row in match.players)
    if match.settings.rank_by == "moves":
        whose = "their own goal" if handicaps else f"{goal} cards home"
        lines = [f"The fewest moves to {whose} win. Undone moves count."]
    elif handicaps:
        lines = ["The first to their own goal wins."]
    else:
        lines = [f"The first to get {goal} cards home to the foundations wins."]
    if isinstance(match, Seat):
        lines += [f"Your goal is {goal} cards."] * handicaps
        lines += filter(None, [penalty_rule(match)])
    return lines


def penalty_rule(seat: Seat) -> str:
    if seat.allowance is None:
        return ""
    seconds = seat.allowance.penalty // 1000
    return f"Each move after your first {seat.free_moves} adds {seconds} seconds."


def penalty_note(seat: Seat) -> Text:
    """For beside the count of moves. It is empty until the free ones are running out."""
    if seat.penalty:
        return Text(f" +{clock(seat.penalty)}", BAD)
    if seat.free_moves is None or seat.free_moves - seat.moves > _WARNING:
        return Text()
    return Text(f", {seat.free_moves - seat.moves} free", TITLE)


def own_finish(seat: Seat) -> str:
    you = seat.you
    figure = _figure(seat, you)
    if _can_be_beaten(seat):
        return f"You finished in {figure}, {ordinal(you.place)} so far."
    return f"You finished {ordinal(you.place)} in {figure}!"


def rivals_finish(seat: Seat, rival: Player) -> str:
    name = shown(rival.name, 30)
    if not _can_be_beaten(seat):
        return f"{name} has finished {ordinal(rival.place)}."
    return f"{name} has finished in {_figure(seat, rival)}. The race is still open."


def _can_be_beaten(match: Match) -> bool:
    """Without a penalty `won_at` is the moment of the finish, which this clock may put ahead."""
    if match.won_at is None:
        return True
    return match.won_at > match.client.now() and any(row.penalty for row in match.players)


def _figure(match: Match, row: Player) -> str:
    if match.settings.rank_by == "moves":
        return count(row.moves, "move")
    return clock(row.time or 0) + f" + {clock(row.penalty)} penalty" * bool(row.penalty)
