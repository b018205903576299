"""The archive's faults in short: a crash at each step of a move, and an outage."""

import shutil

from tests.chaos.archiving import STEPS, ArchiveFaults, ArchivingDeployment
from tests.chaos.checker import check
from tests.chaos.run import fault_run


class OnlyArchiveFaults(ArchiveFaults):
    @property
    def kinds(self):
        return [*[self.kill_while_archiving] * len(STEPS), self.archive_outage]


async def test_no_crash_or_outage_loses_an_archived_move(tmp_path):
    deployment = ArchivingDeployment(tmp_path, "sqlite")
    deployment.faults = OnlyArchiveFaults
    outcome = await fault_run(deployment, seed=1, faults=len(STEPS) + 1, moves=100, tables=3)
    assert outcome.problems == []
    assert outcome.faults.done == {"kill_while_archiving": len(STEPS), "archive_outage": 1}
    shutil.rmtree(deployment.archive)
    assert any("is lost" in problem for problem in check(outcome.ledger, deployment.logs()))
