"""The tables of docs/performance.md. A comparison is the median of the ratios within each round."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import median
from typing import NamedTuple

from benchmarks.suites import SUITES
from benchmarks.suites.suite import GENERATOR_GAVE_OUT, OURS, Round, Row, Suite

Results = Mapping[str, Sequence[Round]]

_SIZES = "sizes"
_HEADING = ("Figure", "Ours", "Against", "Theirs", "Ratio", "Target")


class Finding(NamedTuple):
    """What the rounds say of a row. Each list has a value for each round that gave one."""

    row: Row
    ours: list[float]
    theirs: list[float]
    ratios: list[float]
    generator_gave_out_for: set[str]

    @property
    def judged(self) -> list[float]:
        return self.ratios if self.row.target and self.row.target.of_ratio else self.ours

    @property
    def verdict(self) -> str:
        if not (target := self.row.target):
            return ""
        if not self.judged:
            return "not run"
        found = median(self.judged)
        met = found >= target.bound if target.is_minimum else found <= target.bound
        return "met" if met else "missed"


def finding(row: Row, rounds: Sequence[Round]) -> Finding:
    pairs = [
        (each.get(OURS, {}).get(row.figure), each.get(row.against or "", {}).get(row.figure))
        for each in rounds
    ]
    return Finding(
        row,
        [ours for ours, _ in pairs if ours is not None],
        [theirs for _, theirs in pairs if theirs is not None],
        [ours / theirs for ours, theirs in pairs if ours is not None and theirs],
        {name for each in rounds for name in each if each[name].get(GENERATOR_GAVE_OUT)},
    )


def passes(results: Results, *, partial: bool = False) -> bool:
    """Whether every turn gave a sample and every target is met. A `partial` run may skip some."""
    turns = (sample for rounds in results.values() for each in rounds for sample in each.values())
    failing = {"missed"} if partial else {"missed", "not run"}
    return all(turns) and not any(each.verdict in failing for each in _findings(results))


def markdown(results: Results) -> str:
    """The table of comparisons and the table of sizes, each if the results have rows for it."""
    compared, label = [], None
    for each in _findings({name: results[name] for name in results if name != _SIZES}):
        # Further rows of one figure differ only in whom it is compared with.
        ours = ("", "") if each.row.label == label else (each.row.label, _ours(each))
        compared.append((*ours, *_comparison(each), _target(each)))
        label = each.row.label
    sizes = [
        (x.row.label, _ours(x)) for x in _findings({_SIZES: results.get(_SIZES, [])}) if x.ours
    ]
    tables = ((_HEADING, compared), (("Size", "Bytes"), sizes))
    return "\n".join(_table(heading, rows) for heading, rows in tables if rows)


def number(value: float) -> str:
    """Three digits at most, since the noise swamps the rest."""
    decimals = 0 if value >= 10 or not value else 1 if value >= 2 else 2
    return f"{float(f'{value:.3g}') if value >= 1000 else value:,.{decimals}f}"


def _findings(results: Results) -> Iterator[Finding]:
    for name, suite in SUITES.items():
        if name in results:
            rounds = [_worst_case(suite, each) if suite.cases else each for each in results[name]]
            yield from (finding(row, rounds) for row in suite.rows)


def _worst_case(suite: Suite, cases: Round) -> Round:
    """A case that failed might have been the worst, so it leaves the round without a figure."""
    if not all(cases.values()):
        return {}
    figures = (row.figure for row in suite.rows)
    return {OURS: {figure: max(case[figure] for case in cases.values()) for figure in figures}}


def _ours(found: Finding) -> str:
    # The range goes with the figure that is judged.
    is_judged = found.row.target and not found.row.target.of_ratio
    return _figure(found, OURS, found.ours) + (_range(found.ours) if is_judged else "")


def _comparison(found: Finding) -> tuple[str, str, str]:
    against = found.row.against or ""
    ratio = f"{_ratio(median(found.ratios))}×" if found.ratios else ""
    spread = f" ({_ratio(min(found.ratios))}–{_ratio(max(found.ratios))})" if ratio else ""
    return against, _figure(found, against, found.theirs), ratio + spread * (len(found.ratios) > 1)


def _figure(found: Finding, contender: str, values: Sequence[float]) -> str:
    if not values:
        return ""
    is_lower_bound = contender in found.generator_gave_out_for
    return number(median(values)) + (" or more (the generator gave out)" if is_lower_bound else "")


def _range(values: Sequence[float]) -> str:
    return f" ({number(min(values))}–{number(max(values))})" if len(values) > 1 else ""


def _ratio(value: float) -> str:
    return f"{value:.2f}" if value < 10 else number(value)


def _target(found: Finding) -> str:
    if not (target := found.row.target):
        return ""
    bound = f"{'≥' if target.is_minimum else '≤'}{target.bound:g}{'×' * target.of_ratio}"
    return f"{bound}, {'**missed**' if found.verdict == 'missed' else found.verdict}"


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"|{''.join(f' {x} |' if x else '|' for x in row)}\n" for row in (heading, *rows)]
    return "".join([lines[0], "|---" * len(heading) + "|\n", *lines[1:]])
