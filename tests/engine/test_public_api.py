import doctest
import subprocess
import sys

import pytest

import engine


def test_every_promised_name_can_be_imported():
    names = {}
    exec("from engine import *", names)
    assert names.keys() >= {*engine.__all__, "Board", "Hints", "read_record"}


def test_a_misspelt_name_is_an_import_error():
    with pytest.raises(ImportError, match="slove"):
        from engine import slove  # noqa: F401


def test_the_example_runs():
    assert doctest.testmod(engine) == (0, 3)


def test_dealing_loads_neither_the_race_nor_the_solver():
    program = "import sys, engine; engine.deal('friday'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "engine.game" in loaded
    assert not {"engine.race", "engine.solver"} & set(loaded)
