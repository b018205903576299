import json
import subprocess
import sys

PROGRAM = """
import sys
from race_server.process import log_output
from race_server.support import logger
log_output.log_to_stderr(sys.argv[1])
logger.info("match created", match="K7QM3X", name="a\\nb\\x1b[2J", players=2)
"""


def logged(form):
    run = subprocess.run([sys.executable, "-c", PROGRAM, form], capture_output=True, text=True)
    (line,) = run.stderr.splitlines()
    assert line.isprintable()
    return line


def test_a_json_line_has_named_fields():
    line = json.loads(logged("json"))
    assert line.pop("time").endswith("+00:00")
    assert line == {
        "level": "info",
        "message": "match created",
        "match": "K7QM3X",
        "name": "a\nb\x1b[2J",
        "players": 2,
    }


def test_text_cannot_break_out_of_a_plain_line():
    assert logged("text").endswith(
        r'info match created match="K7QM3X" name="a\nb\u001b[2J" players=2'
    )


def test_text_cannot_break_out_of_a_librarys_message_or_a_traceback():
    program = f"""{PROGRAM}
import logging
logging.error("a\\nforged\\x1b[2J", exc_info=ValueError("b\\nforged\\r\\x1b[2J"))
"""
    run = subprocess.run([sys.executable, "-c", program, "text"], capture_output=True)
    _, message, *traceback = run.stderr.decode().splitlines()
    assert message.endswith(r"error a\nforged\u001b[2J")
    assert traceback == ["  ValueError: b", r"  forged\r\u001b[2J"]
