"""The lean form of progress."""

from tests.conformance import SEED, WIN
from tests.support.wire import row


async def test_counts_stand_in_for_progress_until_more_than_counts_change(launch, wires):
    server = await launch()
    ada, bo = await wires(server, "Ada"), await wires(server, "Bo")
    code = (await ada.ok("create", seed=SEED, countdown=0))["match"]
    await ada.ok("join", match=code, lean=True)
    await bo.ok("join", match=code)
    await ada.ok("start", match=code)
    await bo.play(code, WIN[:1])
    await ada.push("progress", lambda push: row(push, bo)["moves"] == 1)

    await bo.play(code, WIN[1:30], n=1)
    whole = await bo.push("progress", lambda push: row(push, bo)["moves"] == 30)
    rows = [[each["player"], each["home"], each["moves"]] for each in whole["players"]]
    assert rows[0][0] == bo.player
    await ada.push("counts", lambda push: push["rows"] == rows)

    await bo.ok("resign", match=code)
    await ada.push("progress", lambda push: row(push, bo)["status"] == "resigned")
    assert not bo.pushes("counts")
