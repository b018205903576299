"""How rounds become the tables, and how the limit of players is searched for."""

import pytest

from benchmarks import report
from benchmarks.suites.capacity import find_limit
from benchmarks.suites.suite import GENERATOR_GAVE_OUT, MESSAGES, OURS, RELEASE


def rows(results):
    return report.markdown(results).splitlines()[2:]


def results_a_second(*pairs):
    figure = "results_a_second"
    return {"results": [{OURS: {figure: a}, RELEASE: {figure: b}} for a, b in pairs]}


def test_a_comparison_is_the_median_of_the_ratios_within_rounds():
    results = results_a_second((30, 20), (90, 10), (60, 25))
    assert rows(results) == [
        "| Results a second | 60 | the release | 20 | 2.40× (1.50–9.00) | ≥3×, **missed** |"
    ], "though one median is three times the other"
    assert not report.passes(results)
    assert report.passes(results_a_second((30, 10)))


def test_a_target_that_was_not_run_fails_only_a_whole_run():
    results = {"results": [{OURS: {"results_a_second": 30}}]}
    assert rows(results) == ["| Results a second | 30 | the release ||| ≥3×, not run |"]
    assert not report.passes(results)
    assert report.passes(results, partial=True)


def test_the_worst_stall_counts_and_a_failed_case_fails_the_run():
    cases = {"move": {"stall_ms": 20}, "end": {"stall_ms": 90}}
    assert rows({"stalls": [cases]}) == ["| Longest stall, ms | 90 |||| ≤100, met |"]
    with_failure = {"stalls": [cases | {"review": {}}]}
    assert rows(with_failure) == ["| Longest stall, ms ||||| ≤100, not run |"]
    assert not report.passes(with_failure, partial=True)


def test_a_limit_that_the_generator_set_is_shown_as_a_lower_bound():
    colyseus = {"players": 8000, GENERATOR_GAVE_OUT: True}
    samples = {OURS: {"players": 4000}, RELEASE: {"players": 2000}, MESSAGES: colyseus}
    assert rows({"capacity": [samples]}) == [
        "| Players on one core | 4,000 | the release | 2,000 | 2.00× | ≥1.75×, met |",
        "||| Colyseus, messages | 8,000 or more (the generator gave out) | 0.50× ||",
    ]


@pytest.mark.parametrize("limit", [300, 700, 999, 1000, 1500, 2500, 4000])
async def test_the_search_brackets_a_limit_within_a_tenth_in_few_steps(limit):
    tried = []

    async def passes(count):
        tried.append(count)
        return count <= limit

    passed, failed = await find_limit(passes, guess=1000, stride=1.3, most=5000)
    assert passed <= limit < failed <= passed * 1.1
    assert len(tried) <= 8


@pytest.mark.parametrize(("always", "found"), [(True, (50, 51)), (False, (0, 1))])
async def test_the_search_ends_when_every_step_passes_or_fails(always, found):
    async def passes(_):
        return always

    assert await find_limit(passes, guess=10, stride=1.4, most=50) == found
