"""How often each of five unequal players wins, once their goals are evened out.

Bots of levels 1 to 5 play three races without handicaps, and then 200 with them. Run it with
`python -m benchmarks.handicaps`. It is seeded, so its figures are the same on any machine.
"""

from collections import Counter

from benchmarks.simulated_race import bot_game, raced
from engine.game import CARDS_IN_GAME
from engine.race import ranked
from race_server.club.careers import Career
from race_server.club.pace import even_goals
from race_server.club.results import placings_of

LEVELS = {f"level {level}": level for level in range(1, 6)}
LEARNING_RACES, RACES, DEALS = 3, 200, 67


def wins(goal: int, *, as_bots: bool, presses: int, races: int = RACES) -> Counter[str]:
    """The host evens out before each of the first `presses` races. People start as newcomers."""
    careers, levels = {player: Career() for player in LEVELS}, LEVELS if as_bots else {}
    goals: dict[str, int] = {}
    won = Counter[str]()
    for number in range(-LEARNING_RACES, races):
        if 0 <= number < presses:
            paces = {x: careers[x].pace_for("time", levels.get(x)) for x in LEVELS}
            goals = even_goals(paces, goal)
        seed = f"handicaps-{number if number < 0 else number % DEALS}"
        games = {x: bot_game(seed, level, str(number)) for x, level in LEVELS.items()}
        race = raced(seed, goal, games, goals, levels)
        for placing in placings_of(race):
            careers[placing.player].note_pace(placing, "time")
        won[ranked(race)[0].who.player] += number >= 0
    return won


def main() -> None:
    print(f"| Goal | Known as | Evened out | {' | '.join(LEVELS)} |")
    print("|---" * (3 + len(LEVELS)) + "|")
    for goal in (CARDS_IN_GAME, 26):
        for as_bots, presses in (False, 1), (False, RACES), (True, 1):
            won = wins(goal, as_bots=as_bots, presses=presses)
            shares = " | ".join(f"{won[player] / RACES:.1%}" for player in LEVELS)
            how = "bots" if as_bots else "people", "once" if presses == 1 else "each race"
            print(f"| {goal} | {' | '.join(how)} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
