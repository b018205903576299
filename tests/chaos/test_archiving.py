"""The archive's faults in short: a crash in the middle of a move, and an outage."""

import shutil

from tests.chaos.archiving import ArchiveFaults, ArchivingDeployment
from tests.chaos.checker import check
from tests.chaos.run import fault_run


class OnlyArchiveFaults(ArchiveFaults):
    @property
    def kinds(self):
        return [self.kill_while_archiving, self.archive_outage]


async def test_no_crash_or_outage_loses_an_archived_move(tmp_path):
    deployment = ArchivingDeployment(tmp_path, "sqlite", webhooks=False)
    deployment.faults = OnlyArchiveFaults
    outcome = await fault_run(deployment, seed=1, faults=2, moves=30, tables=1)
    assert outcome.problems == []
    assert outcome.faults.done == {"kill_while_archiving": 1, "archive_outage": 1}
    shutil.rmtree(deployment.archive)
    assert any("is lost" in problem for problem in check(outcome.ledger, deployment.logs()))
