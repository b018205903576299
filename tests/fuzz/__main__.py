"""Coverage-guided fuzzing: `pip install atheris`, then `python -m tests.fuzz TARGET`.

Further arguments go to libFuzzer, such as `-max_total_time=600`. An input that fails is saved in
the current folder; pass that file as an argument to run it again.
"""

import argparse
import sys
from pathlib import Path
from tempfile import mkdtemp

DEFAULTS = ["-max_total_time=60", "-timeout=10", "-max_len=16384"]


def main():
    try:
        import atheris
    except ImportError:
        sys.exit("fuzzing needs atheris: pip install atheris")
    with atheris.instrument_imports(include=["engine", "race_server"]):
        from tests.fuzz.targets import TARGETS

    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("options", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    target, inputs = TARGETS[args.target], []
    if all(option.startswith("-") for option in args.options):
        # libFuzzer ends the process itself, so the corpus stays behind.
        inputs = [mkdtemp(prefix=f"skippy-fuzz-{args.target}-")]
        for number, sample in enumerate(target.samples):
            Path(inputs[0], f"sample-{number}").write_bytes(sample)
    atheris.Setup([sys.argv[0], *DEFAULTS, *args.options, *inputs], target.run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
