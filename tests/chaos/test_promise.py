"""The promise in the docs names exactly the faults that the fault run causes."""

import re

from tests.chaos.test_fault_run import SHARES
from tests.support.docs import page_with


def test_the_promise_names_every_fault_and_no_other():
    docs = page_with("\n## The promise")
    promise = docs.partition("## The promise")[2].partition("\n#")[0]
    cells = re.findall(r"^\| .*\| (.*) \|$", promise, re.MULTILINE)
    named = {name.strip("`") for cell in cells for name in cell.split(", ")} - {"Tested by"}
    assert named == {kind for kinds in SHARES.values() for kind in kinds}
