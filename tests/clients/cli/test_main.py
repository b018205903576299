import os
import re
import subprocess
import sys
from importlib.metadata import version

import pytest

from tests.support.command import complaint, skippy

LIST_MODULES = """
import sys
from clients.cli.main import run
assert run(sys.argv[1:]) == 0
print(*sys.modules, file=sys.stderr)
"""


@pytest.mark.parametrize("arguments", [["--help"], ["deal", "friday"]])
def test_plain_commands_load_nothing_heavy(arguments):
    command = [sys.executable, "-c", LIST_MODULES, *arguments]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())
    assert "engine.game" in loaded
    assert not loaded & {"textual", "websockets", "redis", "race_server.gateway"}


@pytest.mark.parametrize(
    ("command", "shown"),
    [("serve", "--log-format text|json"), ("backup", "--check Only"), ("race", "--port N")],
)
def test_help_names_values_and_shows_no_python_types(command, shown):
    text = " ".join(re.sub(r"\x1b\[[\d;]*m", "", skippy(command, "--help").out).split())
    assert shown in text and not re.search(r"<(bool|str|int|float|path)", text)


def test_version():
    assert skippy("--version") == (0, f"skippy {version('skippy-race')}\n", "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["dael"], "Did you mean 'deal'"),
        (["deal"], "see skippy deal --help"),
        (["deal", "x", "--jsno"], "--jsno"),
        (["solve", "x", "--effort", "0"], "--effort"),
        (["tournament", "create", "Cup", "--start", "20:30"], "like '2027-01-08 20:00'"),
        (["tournament", "create", "Cup", "--start", "0001-01-01 00:00"], "--start"),
    ],
)
def test_a_wrong_call_gets_one_line_and_status_2(arguments, cause):
    assert cause in complaint(skippy(*arguments), status=2)


def test_the_shell_can_complete_a_command():
    asking = {"_SKIPPY_COMPLETE": "complete_bash", "COMP_WORDS": "skippy ver", "COMP_CWORD": "1"}
    command = [sys.executable, "-c", "from clients.cli.main import main; main()"]
    done = subprocess.run(command, env=os.environ | asking, capture_output=True, text=True)
    assert done.stdout.split() == ["verify"]
