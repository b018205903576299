"""Each row of the promise in the docs names a fault or a test that exists."""

import re

from tests.chaos.test_fault_run import SHARES
from tests.support.docs import page_with
from tests.support.server import ROOT


def test_each_row_of_the_promise_names_its_test():
    docs = page_with("\n## The promise")
    promise = docs.partition("## The promise")[2].partition("###")[0]
    cells = re.findall(r"^\| .*\| (.*) \|$", promise, re.MULTILINE)
    named = {name.strip("`") for cell in cells for name in cell.split(", ")} - {"Tested by"}
    sources = (file.read_text("utf-8") for file in (ROOT / "tests").rglob("test_*.py"))
    tests = {name for source in sources for name in re.findall(r"def (test_\w+)", source)}
    assert named - tests == {kind for kinds in SHARES.values() for kind in kinds}
