"""Runs components/*.test.tsx under Node, with no browser and no server."""

import re
import subprocess
from pathlib import Path

import pytest

from scripts.build_web import ROOT, command, install_packages
from tests.support.web_modules import compiled

FILES = sorted(Path(__file__).with_name("components").glob("*.test.tsx"))


@pytest.fixture(scope="module")
def run_file():
    """All the files are compiled at once, which is quicker. Each then runs in its own process."""
    install_packages(dev=True)
    imports = (f'() => import("./{file.relative_to(ROOT).as_posix()}")' for file in FILES)
    script = compiled(f"await [{', '.join(imports)}][process.argv[2]]();", "esm")
    node = [*command("node"), "--input-type=module", "-"]
    how = {"input": script, "cwd": ROOT, "capture_output": True, "encoding": "utf-8"}
    return lambda file: subprocess.run([*node, str(FILES.index(file))], **how)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name.partition(".")[0])
def test_components(run_file, file):
    run = run_file(file)
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.search(r"pass [1-9]", run.stdout), run.stdout
