"""Coverage-guided fuzzing: `pip install atheris`, then `python -m tests.fuzz TARGET`.

Further arguments go to libFuzzer, such as `-max_total_time=600`. An input that fails is saved in
the current folder; pass that file as an argument to run it again.

`frame` sends one message to a live server that has a match in each phase, and `stream` sends it raw
bytes. `record` reads a record, also with forged checksums, and `notation` reads moves or a board.
"""

import argparse
import sys
from pathlib import Path
from tempfile import mkdtemp

DEFAULTS = ["-max_total_time=60", "-timeout=90", "-max_len=16384"]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("target", choices=("notation", "record", "frame", "stream"))
    parser.add_argument("options", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    try:
        import atheris
    except ImportError:
        sys.exit("fuzzing needs atheris: pip install atheris")
    with atheris.instrument_imports(include=["engine", "race_server"]):
        from tests.fuzz.live import FRAMES, STREAMS, LiveServer
        from tests.fuzz.targets import TARGETS

    with LiveServer() as live:
        targets = {**TARGETS, "frame": (live.frame, FRAMES), "stream": (live.stream, STREAMS)}
        run, samples = targets[args.target]
        inputs = []
        if all(option.startswith("-") for option in args.options):
            # libFuzzer ends the process itself, so the corpus stays behind.
            inputs = [mkdtemp(prefix=f"skippy-fuzz-{args.target}-")]
            for number, sample in enumerate(samples):
                Path(inputs[0], f"sample-{number}").write_bytes(sample)
        atheris.Setup([sys.argv[0], *DEFAULTS, *args.options, *inputs], lambda data: run(data))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
