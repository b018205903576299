"""Rounds as Markdown tables. A comparison is the median of the ratios within each round."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import median

from benchmarks.suites import SUITES
from benchmarks.suites.suite import Round, Suite, Target

Results = Mapping[str, Sequence[Round]]

_FIGURES = {
    "moves_a_cpu_second": "Moves a CPU-second",
    "moves_a_second": "Moves a second",
    "busy": "Server CPU, %",
    "cpu_us": "Server µs a move",
    "redis_cpu_us": "Redis µs a move",
    "all_cpu_us": "Server and Redis µs a move",
    "p50": "Answer p50, ms",
    "p99": "Answer p99, ms",
    "slowest": "Slowest answer, ms",
    "delivery_p50": "Delivery p50, ms",
    "delivery_p99": "Delivery p99, ms",
    "bytes_a_second": "Bytes a second to a player",
    "conflicts": "Conflicts per 100 moves",
    "delivered_a_cpu_second": "Moves delivered a CPU-second",
    "kib_at_the_start": "KiB a player at the start",
    "kib_at_200": "KiB a player at move 200",
    "players": "Players",
    "bytes_a_move": "Bytes a move in Redis",
    "heavy_imports": "Imports of Textual or the server",
    "start_up": "Start-up, ms",
    "resume": "Resume, ms",
    "replay": "Replay, ms",
    "cpu_ms": "Server CPU, ms",
    "kib": "Memory, KiB",
    "verify": "Verifying its record, ms",
    "commands_a_second": "Redis commands a second",
    "results_a_second": "Results a second",
    "stall": "Worst stall, ms",
}


def values(rounds: Sequence[Round], target: Target) -> list[float]:
    """One for each round that has the figures."""
    figure, contender, against, _ = target
    return [
        each[contender][figure] / (each[against][figure] if against else 1)
        for each in rounds
        if figure in each.get(contender, {}) and (not against or each.get(against, {}).get(figure))
    ]


def verdict(rounds: Sequence[Round], target: Target) -> str:
    if not (found := values(rounds, target)):
        return "not run"
    if target.bound is None:
        return ""
    side, bound = target.bound
    met = median(found) >= bound if side == "at least" else median(found) <= bound
    return "met" if met else "**missed**"


def all_met(results: Results, *, partial: bool = False) -> bool:
    """Whether the run passes. Unless it is `partial`, a target that was not run fails it."""
    return all(
        target.bound is None or verdict(rounds, target) == "met"
        for name, rounds in results.items()
        for target in _targets(SUITES[name], rounds, partial)
    )


def markdown(results: Results, *, partial: bool = False) -> str:
    """The tables of each suite. A `partial` run leaves out the targets that were not run."""
    return "\n".join(_section(SUITES[name], rounds, partial) for name, rounds in results.items())


def _targets(suite: Suite, rounds: Sequence[Round], partial: bool) -> list[Target]:
    return [target for target in suite.targets if not partial or values(rounds, target)]


def _section(suite: Suite, rounds: Sequence[Round], partial: bool) -> str:
    parts = [f"### {suite.title}\n"]
    if suite.columns:
        rows = (
            [name, *(_median(values(rounds, Target(each, name))) for each in suite.columns)]
            for name in rounds[0]
        )
        parts.append(_table(["", *(_FIGURES[each] for each in suite.columns)], rows))
    heading = ["Figure", "Of", "Against", "Median (range)", "Target", ""]
    if targets := _targets(suite, rounds, partial):
        parts.append(_table(heading, (_target_row(rounds, target) for target in targets)))
    return "\n".join(parts)


def _target_row(rounds: Sequence[Round], target: Target) -> list[str]:
    found, unit = values(rounds, target), "×" if target.against else ""
    spread = f" ({_number(min(found))}–{_number(max(found))})" if len(found) > 1 else ""
    return [
        _FIGURES[target.figure].removesuffix(", ms" if target.against else ""),
        target.contender,
        target.against or "",
        _median(found) + unit + spread if found else "",
        "{} {:g}{}".format(*target.bound, unit) if target.bound else "",
        verdict(rounds, target),
    ]


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _median(found: Sequence[float]) -> str:
    return _number(median(found)) if found else ""


def _number(value: float) -> str:
    """Three digits at most: the noise swamps the rest."""
    decimals = 0 if value >= 10 or not value else 1 if value >= 2 else 2
    return f"{float(f'{value:.3g}') if value >= 1000 else value:,.{decimals}f}"
