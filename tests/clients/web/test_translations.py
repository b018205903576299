"""What `make check` refuses in a translation."""

import json
import subprocess

from scripts.build_web import ROOT, command

ENGLISH = {
    "cards": "{count, plural, one {# card} other {# cards}}",
    "wins": "{name} wins",
    "task": "{input, select, touch {Tap} other {Click}}",
    "server.illegal": "{detail}",
}
# Each has a language, a key, its message, and a part of the fault.
BROKEN = [
    ("es", "wins", "Gana {nombre}", "must use the values [name]"),
    ("es", "wins", "Gana {name", "is broken"),
    ("es", "wins", "Gana {name, number}", "must use {name} as the English does"),
    ("es", "task", "{input, select, toque {Toca} other {Pulsa}}", 'the choice "toque"'),
    ("es", "server.illegal", "no vale: {detail}", "must use the values []"),
    ("ar", "cards", ENGLISH["cards"], 'needs the form "few"'),
    ("zh-Hans", "cards", ENGLISH["cards"], 'has the form "one"'),
]
FIND = """
import { translationFaults } from "./scripts/web/translations.js";
const [english, cases] = JSON.parse(process.argv[1]);
const find = ([tag, key, text]) => [...translationFaults(tag, { [key]: text }, english)].join();
console.log(JSON.stringify(cases.map(find)));
"""


def test_a_broken_placeholder_or_plural_is_a_fault_and_a_missing_message_is_none():
    cases = [*BROKEN, ("es", "cards", "{count, plural, one {# carta} other {# cartas}}")]
    node = [*command("node"), "--input-type=module", "-e", FIND, json.dumps([ENGLISH, cases])]
    *faults, sound = json.loads(subprocess.check_output(node, cwd=ROOT))
    assert sound == ""
    for (*_, expected), fault in zip(BROKEN, faults, strict=True):
        assert expected in fault
