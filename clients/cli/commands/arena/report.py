"""A contest's scores, for people to read."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import typer

from clients.cli.commands.arena.scores import Score, Versus
from clients.cli.commands.common.output import one_line
from clients.cli.commands.common.tables import print_table

_REASONS_SHOWN = 3


def print_report(scores: Sequence[Score]) -> None:
    """The table, each entrant against the next in it, and the commonest reasons for losses."""
    ranked = sorted(scores, key=lambda score: (-score.won, score.over_par or 0, -score.home))
    print_table(
        {"Player": "left", "Won": "right", "Cards home": "right", "Moves over par": "right"},
        map(_row, ranked),
    )
    verdicts = [
        _verdict(upper.name, versus)
        for upper, lower in pairwise(ranked)
        for versus in upper.versus
        if versus.name == lower.name
    ]
    for lines in (verdicts, [line for score in ranked for line in _losses(score)]):
        if lines:
            typer.echo("\n" + "\n".join(map(one_line, lines)))


def _row(score: Score) -> tuple[str, ...]:
    over_par = "-" if score.over_par is None else f"{score.over_par:+.1f}"
    return score.name, f"{score.won} of {score.deals}", f"{score.home:.1f}", over_par


def _verdict(name: str, versus: Versus) -> str:
    verdict = "more than chance" if versus.significant else "could be chance"
    p = "p < 0.001" if versus.p < 0.001 else f"p = {versus.p:.3f}"
    return (
        f"{name} against {versus.name}: better on {versus.better}, worse on {versus.worse}; "
        f"{verdict} ({p})"
    )


def _losses(score: Score) -> list[str]:
    first_seed = {loss.reason: loss.seed for loss in reversed(score.losses)}
    commonest = Counter(loss.reason for loss in score.losses).most_common(_REASONS_SHOWN)
    lines = [
        f"{score.name} lost {count} ({'first ' * (count > 1)}on {first_seed[reason]}): {reason}"
        for reason, count in commonest
    ]
    if others := len(score.losses) - sum(count for _, count in commonest):
        lines.append(f"{score.name} lost {others} more, which --json lists")
    return lines
