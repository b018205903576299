"""Runs components/*.test.tsx under Node, with no browser and no server."""

import subprocess
from pathlib import Path

import pytest

from scripts.build_web import ROOT, command, install_packages
from tests.support.web_modules import compiled

FILES = sorted(Path(__file__).with_name("components").glob("*.test.tsx"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name.partition(".")[0])
def test_components(file):
    install_packages(dev=True)
    script = compiled(f'import "./{file.relative_to(ROOT).as_posix()}";', "esm")
    node = [*command("node"), "--input-type=module"]
    run = subprocess.run(node, input=script, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout + run.stderr
    assert "pass 0" not in run.stdout
