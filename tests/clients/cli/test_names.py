from types import SimpleNamespace

import pytest

from clients.cli.names import distinct_names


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


def test_other_names_are_marked_only_if_they_show_nothing():
    assert shown("Ada", "Åda", "小明", "🍀", "\u3164") == [
        "Ada",
        "Åda",
        "小明",
        "🍀",
        "\u3164#4xyz",
    ]
