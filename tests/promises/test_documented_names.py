"""Each name that the docs show to the authors of programs exists. Their examples run elsewhere."""

import json
import re

import pytest

from clients.sdk import Client, Refused
from race_server.admin.result_rows import ResultRow
from race_server.support.limits import Limits
from tests.support.docs import DOCS, name_of


def names_by_class():
    """The attributes, properties and methods in each section of the SDK's reference."""
    page = (DOCS / "reference" / "sdk.md").read_text("utf-8")
    for section in page.split("\n## ")[1:]:
        attributes = re.findall(r"`(\w+)`", "".join(re.findall(r"Attributes: .*", section)))
        members = re.findall(r"^\| `(?:await |\w+\.)?(\w+)", section, re.MULTILINE)
        yield section.split("`")[1], [*attributes, *members]


async def test_the_sdks_objects_have_every_name_in_their_reference(node):
    async with Client(node.url) as client, Client(node.url) as viewer:
        seat = await client.join(await client.create(countdown=0))
        await seat.start()
        await seat.until(lambda: seat.dealt)
        objects = [
            *(client, client.club, client.parties, client.recognition, client.tournaments),
            *(seat, seat.link, await viewer.look(seat.code), await viewer.watch(seat.code)),
            await client.parties.follow(seat.party),
            await client.tournaments.create("Cup"),
            Refused("limit", "too many"),
        ]
        shown = {kind: names for kind, names in names_by_class() if names}
        # Only a server with a tunnel gives a `Recognitions`.
        assert set(shown) - {"Recognitions"} == {type(each).__name__ for each in objects}
        for each in objects:
            names = [name for x in type(each).__mro__ for name in shown.get(x.__name__, ())]
            assert [name for name in names if not hasattr(each, name)] == []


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
