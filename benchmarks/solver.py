"""How often the solver, hints and bots win, in how many moves, and for how much CPU time.

Exits with status 1 if a target is missed.
"""

import argparse
import os
import platform
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from statistics import median
from time import process_time
from typing import TypeVar

from engine.game import CARDS_IN_GAME, DRAW, Deal, Move, deal
from engine.game.moves import FOUNDATIONS
from engine.race import Run
from engine.solver import Hints, Solution, bot_line, first_win, solve
from engine.solver.score import score

T = TypeVar("T")

TARGET_SOLVED = 0.995
TARGET_MOVES = 185
TARGET_COMMAND_SECONDS = 1.0
TARGET_HINT_WINS = 0.95
TARGET_BOT_MINUTES = {1: (13.5, 16.5), 5: (2.7, 3.3)}


def timed(work: Callable[[], T], seconds: list[float]) -> T:
    began = process_time()
    result = work()
    seconds.append(process_time() - began)
    return result


def cpu(seconds: Sequence[float]) -> str:
    ordered = sorted(seconds)
    middle, high, most = median(ordered), ordered[len(ordered) * 99 // 100], ordered[-1]
    return f"CPU ms median {middle * 1e3:.0f}, 99% {high * 1e3:.0f}, most {most * 1e3:.0f}"


def spread(lengths: Sequence[int]) -> str:
    if not lengths:
        return "no lines"
    return f"moves median {median(lengths):g} ({min(lengths)} to {max(lengths)})"


def measure_search(
    name: str, search: Callable[[Deal], Solution], deals: Sequence[Deal]
) -> list[int]:
    """Prints a row, and returns the lengths of the winning lines."""
    seconds: list[float] = []
    solutions = [timed(partial(search, dealt), seconds) for dealt in deals]
    outcomes = Counter(solution.outcome for solution in solutions)
    lengths = [len(solution.moves) for solution in solutions if solution.outcome == "won"]
    print(
        f"{name}: won {outcomes['won']} of {len(deals)}, lost {outcomes['lost']}, "
        f"unknown {outcomes['unknown']}; {spread(lengths)}; {cpu(seconds)}"
    )
    return lengths


def measure_command(deals: Sequence[Deal]) -> bool:
    """A new process each time, so Python's own start counts."""
    seconds = []
    for dealt in deals:
        before = os.times()
        program = "from clients.cli.main import main; main()"
        subprocess.check_output([sys.executable, "-c", program, "solve", dealt.seed])
        now = os.times()
        seconds.append(
            now.children_user + now.children_system - before.children_user - before.children_system
        )
    print(f"skippy solve: {len(deals)} runs; {cpu(seconds)}")
    return median(seconds) <= TARGET_COMMAND_SECONDS


def measure_hints(deals: Sequence[Deal]) -> bool:
    seconds: list[float] = []
    lengths, loops = [], 0
    for dealt in deals:
        hints, board, seen = Hints(), dealt.board, {dealt.board}
        while move := timed(partial(hints.next, board), seconds):
            board = dealt.play(board, move)
            if board in seen:
                loops += 1
                break
            seen.add(board)
        if board.won:
            lengths.append(len(seen) - 1)
    print(
        f"hints: won {len(lengths)} of {len(deals)}, {loops} looped; {spread(lengths)}; "
        f"a hint takes {cpu(seconds)}"
    )
    return len(lengths) >= TARGET_HINT_WINS * len(deals) and not loops


def measure_bots(level: int, deals: Sequence[Deal]) -> bool:
    """Each game is played again with the cards after a random draw shuffled."""
    seconds: list[float] = []
    lengths, minutes, lines, peeked = [], [], [], 0
    for dealt in deals:
        line = timed(partial(bot_line, dealt, level, dealt.seed), seconds)
        lines.append(line)
        peeked += _depends_on_undrawn_cards(dealt, level, line)
        if dealt.play_all(dealt.board, (move for _, move in line)).won:
            lengths.append(len(line))
            minutes.append(line[-1][0] / 60_000)
    minutes = minutes or [0]
    print(
        f"bot {level}: won {len(lengths)} of {len(deals)}, {peeked} changed by a shuffle; "
        f"{spread(lengths)}; minutes median {median(minutes):.1f} "
        f"({min(minutes):.1f} to {max(minutes):.1f}); {scores(deals, lines)}; {cpu(seconds)}"
    )
    least, most = TARGET_BOT_MINUTES.get(level, (0, float("inf")))
    return least <= median(minutes) <= most and not peeked


def tapped_line(dealt: Deal) -> list[tuple[int, Move]]:
    """Up to 1,000 random moves, ten a second. A card goes home if it can, and stays there."""
    chance, board, line = Random(dealt.seed), dealt.board, list[tuple[int, Move]]()
    while len(line) < 1000:
        moves = [move for move in board.legal_moves() if move.source not in FOUNDATIONS]
        if not moves:
            break
        move = chance.choice([move for move in moves if move.target in FOUNDATIONS] or moves)
        board = dealt.play(board, move)
        line.append((100 * (len(line) + 1), move))
    return line


def scores(deals: Sequence[Deal], lines: Sequence[Sequence[tuple[int, Move]]]) -> str:
    steps = ([(at, str(move)) for at, move in line] for line in lines)
    found = [score(run, CARDS_IN_GAME) or 0 for run in map(Run.from_steps, deals, steps)]
    return f"score median {median(found):g} ({min(found)} to {max(found)})"


def _depends_on_undrawn_cards(dealt: Deal, level: int, line: Sequence[tuple[int, Move]]) -> bool:
    chance = Random(dealt.seed)
    drawn = chance.randrange(len(dealt.stock) - 1)
    undrawn = chance.sample(dealt.stock[drawn:], len(dealt.stock) - drawn)
    other = bot_line(dealt._replace(stock=(*dealt.stock[:drawn], *undrawn)), level, dealt.seed)
    end = [index for index, (_, move) in enumerate(line, 1) if move == DRAW][drawn]
    return other[:end] != line[:end]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.solver", description=__doc__)
    parser.add_argument("--deals", type=int, default=1000, help="deals to solve")
    parser.add_argument("--effort", type=int, default=1, help="the effort to solve them with")
    parser.add_argument("--commands", type=int, default=50, help="runs of `skippy solve`")
    parser.add_argument("--hints", type=int, default=200, help="deals to play by hints")
    parser.add_argument("--bots", type=int, default=100, help="deals for each bot level")
    parser.add_argument("--prefix", default="bench", help="the seeds are PREFIX-0, PREFIX-1 ...")
    args = parser.parse_args()
    count = max(args.deals, args.commands, args.hints, args.bots)
    deals = [deal(f"{args.prefix}-{number}") for number in range(count)]
    print(f"Python {platform.python_version()} on {platform.machine()}, one core")

    met = []
    if args.deals > 0:
        measure_search("first_win", first_win, deals[: args.deals])
        search = partial(solve, effort=args.effort)
        lengths = measure_search(f"solve, effort {args.effort}", search, deals[: args.deals])
        met.append(len(lengths) >= TARGET_SOLVED * args.deals and median(lengths) <= TARGET_MOVES)
    if args.commands > 0:
        met.append(measure_command(deals[: args.commands]))
    if args.hints > 0:
        met.append(measure_hints(deals[: args.hints]))
    if args.bots > 0:
        met += [measure_bots(level, deals[: args.bots]) for level in range(1, 6)]
        print(f"random tapper: {scores(deals, list(map(tapped_line, deals[: args.bots])))}")
    print("every target is met" if all(met) else "a target is MISSED")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
