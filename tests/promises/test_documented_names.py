"""Each name that the docs show to the authors of programs exists. Their examples run elsewhere."""

import importlib
import inspect
import json
import re

import pytest

from clients.sdk import Client
from race_server.admin.result_rows import ResultRow
from race_server.support.limits import Limits
from tests.support.docs import DOCS, name_of, page_with

SDK_PAGE = page_with("| On a seat |")
_CALL = re.compile(r"(?:await )?([\w.]+)(?:\((.*)\))?")


def tables(page):
    """For each table: its section, its first heading, and the code in its first column."""
    for section in page.split("\n## ")[1:]:
        for heading, rows in re.findall(r"^\| (.*?) \|.*\n\|-.*\n((?:\|.*\n)+)", section, re.M):
            cells = re.findall(r"^\| (.*?) \|", rows, re.M)
            yield section.partition("\n")[0], heading, re.findall(r"`(.*?)`", " ".join(cells))


def missing(owner, shown):
    """What `owner` lacks of a call such as `await watch(code, follow=)`."""
    path, arguments = _CALL.fullmatch(shown).groups()
    for name in path.removeprefix("client.").removeprefix("cup.").split("."):
        if not hasattr(owner, name):
            return [name]
        owner = getattr(owner, name)
    keywords = re.findall(r"(\w+)=", arguments or "")
    return [word for word in keywords if word not in inspect.signature(owner).parameters]


async def test_the_sdk_has_every_name_and_keyword_in_its_tables(node):
    async with Client(node.url) as client, Client(node.url) as viewer:
        seat = await client.join(await client.create(countdown=0))
        await seat.start()
        await seat.until(lambda: seat.dealt)
        spectator = await viewer.watch(seat.code)
        cup = await client.tournaments.create("Cup")
        owners = {
            "Client": [client],
            "On any match": [seat, spectator, await viewer.look(seat.code)],
            "On a seat or a spectator": [seat, spectator],
            "On a seat": [seat],
            "On a spectator": [spectator],
            "Parties": [client],
            "The club": [client.club],
        }
        checked = set()
        for section, heading, calls in tables(SDK_PAGE):
            label = heading if heading in owners else section
            for shown in calls if label in owners else ():
                checked.add(label)
                assert not any(missing(owner, shown) for owner in owners[label]), shown
            for shown in calls if section == "Tournaments" else ():
                checked.add(section)
                assert not all(missing(x, shown) for x in (client, client.tournaments, cup)), shown
        assert checked == {*owners, "Tournaments"}


def test_the_sdks_classes_can_be_imported_and_take_their_keywords():
    sdk = importlib.import_module("clients.sdk")
    classes = set(re.findall(r"`([A-Z][a-z]\w+)`", SDK_PAGE)) - {"None", "NotationError"}
    assert len(classes) > 10 and classes <= set(sdk.__all__)
    calls = re.findall(r"`([A-Z][\w.]+\(.*?\))`", SDK_PAGE)
    assert calls and not any(missing(sdk, shown) for shown in calls)
    for module in re.findall(r"`(clients\.[\w.]+)`", SDK_PAGE):
        importlib.import_module(module)


def words_of(schema):
    """The names of a JSON Schema's fields, and the values that it lists."""
    if isinstance(schema, dict):
        yield from (*schema.get("properties", ()), *schema.get("enum", ()))
        yield from (str(schema.get(key)) for key in ("const", "default"))
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else ():
        yield from words_of(part)


@pytest.mark.parametrize("page", sorted(DOCS.rglob("protocol*.md")), ids=name_of)
def test_every_field_and_value_on_a_protocol_page_is_in_the_schema(page):
    schema = json.loads((DOCS / "protocol.schema.json").read_text("utf-8"))
    keys = json.loads((DOCS / "sentences.json").read_text("utf-8"))
    shown = set(re.findall(r"`([a-z_]+)`", page.read_text("utf-8")))
    known = {*words_of(schema), *keys, *Limits._fields, *ResultRow._fields, "null", "true", "false"}
    assert sorted(shown - known) == []
