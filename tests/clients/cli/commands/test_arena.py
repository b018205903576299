import asyncio
import contextlib
import fcntl
import json

import pytest

from clients.cli.commands.arena.contest import Game, Round
from clients.cli.commands.arena.report import print_report
from clients.cli.commands.arena.scores import holm, score_contest, sign_test
from clients.sdk import Client
from tests.support.command import complaint, skippy
from tests.support.docs import examples_with
from tests.support.server import ROOT
from tests.support.wire import eventually

EXAMPLES = ROOT / "examples"
SAMPLE = examples_with("def choose(board)", "python")[0]
SHUTTLE = "return 'c1-c2' if board.top('c1') else 'c2-c1' if board.top('c2') else 't1-c1'"
FAULTS = {
    "raise KeyError('x')": "crashed at line 3: KeyError: 'x'",
    "input()": "crashed at line 3: EOFError: EOF when reading a line",
    "sys.exit(0)": "exited at line 3",
    "os._exit(7)": "exited with status 7",
    "return 'w-s'": "played an illegal move, w-s: there is no card there to move",
    "return [1]": "returned [1], which is neither a Move nor None",
    SHUTTLE: "looped: 500 moves with no draw and no more cards home",
}


def write(file, body):
    file.write_text(f"import os, sys\ndef choose(board):\n    {body}\n")
    return file


def scores_of(*arguments):
    result = skippy("arena", *arguments, "--json")
    assert result.status == 0, result.err
    return json.loads(result.out)


def test_each_fault_loses_with_its_reason_and_spoils_nobody_else(tmp_path, capfd):
    files = [write(tmp_path / f"{number}.py", body) for number, body in enumerate(FAULTS)]
    (early := tmp_path / "early.py").write_text("raise SystemExit")
    noisy = write(
        tmp_path / "hinted.py", "print('[' * 9999); os.write(1, b'x'); return hint(board)"
    )
    noisy.write_text(noisy.read_text() + "import engine\nhint = engine.Hints().next")
    *faulty, loud, quiet, bot = scores_of(
        *files, early, noisy, EXAMPLES / "hinted.py", "--bot", 1, "--deals", 1, "--think", 60
    )
    reasons = [loss["reason"] for score in faulty for loss in score["losses"]]
    assert reasons == [*FAULTS.values(), "exited at line 1"]
    assert [(x["won"], x["deals"]) for x in (faulty[0], loud, bot)] == [(0, 1), (1, 1), (1, 1)]
    assert (loud["name"], bot["name"]) == (str(noisy), "level 1")
    assert loud["over_par"] == quiet["over_par"] is not None
    assert capfd.readouterr() == ("", "")


def test_a_strategy_that_hangs_is_stopped_on_each_deal(tmp_path):
    (score,) = scores_of(write(tmp_path / "a.py", "while 1: 1"), "--deals", 2, "--think", 0.05)
    assert [(loss["seed"], loss["reason"]) for loss in score["losses"]] == [
        (f"arena-{number}", "timed out: took more than 0.05 s for a move") for number in (1, 2)
    ]


def test_a_file_plays_alike_however_it_is_saved_and_sees_no_deal(tmp_path):
    (tmp_path / "beside.py").write_text("")
    text = f"""# Zoë's\nimport beside, gc, os, sys, engine\n{SAMPLE}
assert not any(isinstance(each, engine.Deal) for each in gc.get_objects())
assert "hush" + "hush" not in str([sys.orig_argv, os.environ])
if __name__ == "__main__": raise SystemExit"""
    saved = {
        "plain.py": text.encode(),
        "my bot (1).PY": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "random.py": text.encode("utf-16"),
        "notepad.py": text.encode("cp1252"),
        "old.py.txt": f"# coding: latin-1\n{text}\nassert ord('ë') == 235".encode("latin-1"),
    }
    for name, data in saved.items():
        (tmp_path / name).write_bytes(data)
    files = [tmp_path / name for name in saved]
    scores = scores_of(*files, "--deals", 2, "--seed", "hushhush", "--think", 60)
    assert all(score["losses"] == scores[0]["losses"] for score in scores)
    assert {(x["reason"], x["moves"] > 39) for x in scores[0]["losses"]} == {("gave up", True)}


def test_a_file_that_is_no_strategy_is_named_before_any_play(tmp_path):
    file = tmp_path / "a.py"
    assert "a.py can't be read: No such file" in complaint(skippy("arena", file))
    file.write_text("chose = 1")
    assert "a.py defines no function choose(board)" in complaint(skippy("arena", file))
    assert "line 3" in complaint(skippy("arena", write(file, "return (")))
    assert "one file" in complaint(skippy("arena", "--bot", 1, "--join", "K7QM3X"), 2)


def test_a_difference_is_told_from_chance(capsys):
    assert (sign_test(0, 0), sign_test(5, 5), sign_test(1, 9)) == (1, 1, 22 / 1024)
    assert sign_test(600, 600) == 1
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])
    lost = Game(30, 50, "gave up\x1b")
    rounds = [
        Round(f"s-{n}", 170, [lost, Game(104, 175, None), Game(104, 170 + n, None)])
        for n in range(8)
    ]
    print_report(score_contest(["weak", "steady", "[b]quick"], rounds))
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines() if line]
    assert lines[2:] == [
        "[b]quick 8 of 8 104.0 +3.5",
        "steady 8 of 8 104.0 +5.0",
        "weak 0 of 8 30.0 -",
        "[b]quick against steady: better on 5, worse on 2; could be chance (p = 0.453)",
        "steady against weak: better on 8, worse on 0; more than chance (p = 0.023)",
        "weak lost 8 (first on s-0): gave up",
    ]


async def test_the_same_file_plays_a_live_race_and_its_challenge(node, tmp_path):
    def join(file, link):
        return asyncio.to_thread(skippy, "arena", file, "--join", link, "--think", 60)

    async with Client(node.url) as client:
        seat = await client.join(await client.create(seed="friday", countdown=0, goal=5))
        await seat.ready()
        racing = asyncio.ensure_future(join(EXAMPLES / "greedy.py", seat.invite))
        await asyncio.wait_for(seat.until(lambda: seat.racing), 30)
        await seat.resign()
        assert (await racing).out.endswith("Place 1 of 2, with 5 cards home.\n")
        await seat.until(lambda: seat.phase == "finished")
        assert [(row.name, row.kind) for row in seat.winners] == [("greedy", "bot")]
    broken = await join(write(tmp_path / "a.py", "1 / 0"), seat.link._replace(kind="challenge"))
    assert "a resigns. It crashed at line 3: ZeroDivisionError" in broken.out
    assert broken.out.endswith("with 1 cards home.\n")


def test_what_a_strategy_started_is_killed_with_it(tmp_path):
    (lock := tmp_path / "lock").touch()
    body = (
        f"import fcntl, subprocess; held = os.open({str(lock)!r}, 0); fcntl.flock(held, 2); "
        "subprocess.Popen(['sleep', '120'], pass_fds=[held])"
    )
    (score,) = scores_of(write(tmp_path / "a.py", body), "--deals", 1, "--think", 60)
    assert score["losses"][0]["reason"] == "gave up"

    def lock_is_free():
        with contextlib.suppress(BlockingIOError), lock.open() as file:
            return fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB) is None

    asyncio.run(eventually(lock_is_free))
