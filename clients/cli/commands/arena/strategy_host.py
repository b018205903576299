"""The process in which a strategy file plays one deal. It is sent boards, and never the seed.

It writes a JSON line `[kind, text]` once the file is loaded, and one for each board that it reads.
"""

import json
import os
import random
import reprlib
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import Literal, TextIO

from engine.game import Board, Move
from engine.text import decode_text

Kind = Literal["loaded", "unusable", "move", "failed"]
Choose = Callable[[Board], object]

_LONGEST_TEXT = 300


def main(file: Path) -> None:
    requests, answers = _take_pipes()
    boards: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_receive, args=(requests, boards), daemon=True).start()

    def answer(kind: Kind, text: str = "") -> None:
        print(json.dumps([kind, text[:_LONGEST_TEXT]]), file=answers, flush=True)

    try:
        choose = _load(file)
        if isinstance(choose, str):
            return answer("unusable", choose)
        answer("loaded")
        while True:
            answer(*_read_choice(choose(Board.from_json(json.loads(boards.get())))))
    except BaseException as error:
        traceback.print_exc(file=sys.__stderr__)
        answer("failed", _describe(error, file))


def _take_pipes() -> tuple[TextIO, TextIO]:
    """Keep standard input and output for ourselves, so that `input` and `print` can't harm them."""
    pipes = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipes


def _receive(requests: TextIO, boards: SimpleQueue[str]) -> None:
    for line in requests:
        boards.put(line)
    os._exit(0)  # the arena was killed, and a strategy that hangs must not outlive it


def _load(file: Path) -> Choose | str:
    """The file's `choose`, or why the file is no strategy."""
    try:
        data = file.read_bytes()
        # Given bytes, `compile` follows a coding line, as Python does. It can't read UTF-16, which
        # is the encoding with zero bytes.
        code = compile(decode_text(data) if 0 in data else data, file, "exec")
    except OSError as error:
        return f"can't be read: {error.strerror}"
    except (SyntaxError, ValueError) as error:
        return f"is not valid Python: {error}"
    module = sys.modules["__strategy__"] = ModuleType("__strategy__")
    module.__file__ = str(file)
    sys.argv = [str(file)]
    # Last, so that a neighbour called random.py does not hide the library's.
    sys.path.append(str(file.resolve().parent))
    random.seed(0)
    exec(code, vars(module))
    choose: Choose | None = getattr(module, "choose", None)
    return choose if callable(choose) else "defines no function choose(board)"


def _read_choice(choice: object) -> tuple[Kind, str]:
    if choice is None:
        return "failed", "gave up"
    if isinstance(choice, Move | str):
        return "move", str(choice)
    return "failed", f"returned {reprlib.repr(choice)}, which is neither a Move nor None"


def _describe(error: BaseException, file: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(file)]
    place = f" at line {lines[-1]}" if lines else ""
    if isinstance(error, SystemExit):
        return f"exited{place}"
    return f"crashed{place}: {type(error).__name__}: {error}".removesuffix(": ")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
