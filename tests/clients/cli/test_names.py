import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from clients.cli.names import distinct_names, labelled_names, prototypes


def shown(*names):
    rows = [SimpleNamespace(player=f"{n}xyzw", name=name) for n, name in enumerate(names)]
    return list(distinct_names(rows).values())


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ada", "Ada\u200d"),
        ("Ada", "\u0410da"),
        ("Ada", "ADA"),
        ("Ian", "ian"),
        ("Bill", "BiI1"),
        ("Zo\u00eb", "Zoe\u0308"),
        ("Tom", "\uff34orn"),
    ],
)
def test_names_that_look_alike_are_marked(one, other):
    assert shown(one, other, "Bo") == [f"{one}#0xyz", f"{other}#1xyz", "Bo"]


def test_the_browser_has_the_same_table_of_confusables():
    script = (Path(__file__).parents[3] / "clients/web/base/confusables.js").read_text("utf-8")
    groups = json.loads(script.partition("export default")[2].strip(" ;\n"))
    table = {ord(each): prototype for prototype, group in groups.items() for each in group}
    assert table == prototypes(), "run scripts/generate_confusables.py"


def test_other_names_are_marked_only_if_they_show_nothing():
    assert shown("Ada", "Åda", "小明", "🍀", "\u3164") == [
        "Ada",
        "Åda",
        "小明",
        "🍀",
        "\u3164#4xyz",
    ]


def test_a_person_and_their_ghost_are_told_apart_by_the_label_alone():
    rows = [
        SimpleNamespace(player="k3xq", name="Ada", kind="person"),
        SimpleNamespace(player="ghost-a25b", name="Ada", kind="ghost"),
    ]
    assert labelled_names(rows) == {"k3xq": "Ada", "ghost-a25b": "Ada (ghost)"}
