"""The contract for indexes, which every kind of store keeps."""

import asyncio
import math
import random

import pytest

from race_server.store import EMPTY, Append, Row, StoreError


async def test_an_index_that_does_not_exist_is_empty(store):
    await store.put("i", [])
    await store.remove("i", ["a"])
    assert await store.rows("i") == []
    assert await store.get("i", ["a"]) == [None]
    assert await store.get("i", []) == []
    assert await store.rank("i", "a") is None
    assert await store.count("i") == 0
    assert [name async for name in store.index_names()] == []


async def test_rows_are_ordered_by_score_and_then_member(store, other):
    rows = [
        Row("", -math.inf),
        Row("low", -(2**53), b"\x00\xff"),
        Row("Z", 0.1),
        Row("a {b} *", 0.1, b"1"),
        Row("é🂡", 0.1),
        Row("time", 1_790_000_000_123),
        Row("nearly", 2**53 - 1),
        Row("high", 2**53),
        Row("never", math.inf),
    ]
    await store.put("i", rows[::-1])
    assert await other.rows("i") == await other.rows("i", up_to=math.inf) == rows
    assert await other.rows("i", up_to=2**53 - 1, descending=True) == rows[6::-1]
    assert await other.get("i", ["low", "none", "é🂡"]) == [rows[1], None, rows[4]]
    assert [await other.rank("i", row.member) for row in rows] == list(range(9))


async def test_a_row_is_replaced_whole(store):
    await store.put("i", [Row("a", 1, b"old")])
    await store.put("i", [Row("a", 2)])
    assert await store.rows("i") == [Row("a", 2, b"")]


async def test_a_put_is_all_or_none(store):
    with pytest.raises(StoreError):
        await store.put("i", [Row("a", 1), Row("b", math.nan)])
    assert await store.count("i") == 0


async def test_indexes_and_logs_do_not_share_names(store):
    await store.append([Append("day:1", EMPTY, [b"x"])])
    for index in ("day:1", "day:2", "day:3", "day:4", "open"):
        await store.put(index, [Row("a", 1, b"value")])
    await store.delete_index("day:1")
    await store.remove("day:2", ["a"])
    assert sorted([name async for name in store.index_names("day:")]) == ["day:3", "day:4"]
    assert await store.get("day:1", ["a"]) == [None]
    assert (await store.read("day:1")).entries == [b"x"]


async def test_random_changes_agree_with_a_sorted_list(store, monkeypatch):
    monkeypatch.setattr("race_server.store.sqlite.indexes.SPAN_LIMIT", 4)
    dice = random.Random(1)
    model = {}
    for _ in range(80):
        members = [f"m{number}" for number in dice.choices(range(60), k=dice.randrange(30))]
        if dice.random() < 0.5:
            rows = [Row(member, dice.randrange(12), dice.randbytes(2)) for member in members]
            await store.put("i", rows)
            model |= {row.member: row for row in rows}
        else:
            await store.remove("i", members)
            model = {member: row for member, row in model.items() if member not in members}

        ordered = sorted(model.values(), key=lambda row: (row.score, row.member))
        assert await store.count("i") == len(ordered)
        for row in dice.sample(ordered, min(3, len(ordered))):
            assert await store.rank("i", row.member) == ordered.index(row)
        for descending in (False, True):
            offset, limit = dice.randrange(15), dice.randrange(15)
            up_to = dice.choice([None, dice.randrange(-1, 12)])
            kept = [row for row in ordered if up_to is None or row.score <= up_to]
            page = await store.rows(
                "i", offset=offset, limit=limit, descending=descending, up_to=up_to
            )
            assert page == (kept[::-1] if descending else kept)[offset : offset + limit]


async def test_a_versioned_row_never_replaces_a_later_one(store):
    def row(member, version):
        return Row(member, version, version.to_bytes(6) + b"\xff" * (version % 2))

    await store.put("i", [row("a", 256), row("b", 255)], versioned=True)
    await store.put("i", [row("a", 255), row("b", 2**40), row("c", 1)], versioned=True)
    assert await store.rows("i") == [row("c", 1), row("a", 256), row("b", 2**40)]


async def test_of_many_who_claim_a_member_one_gets_it(store, other):
    claims = [
        each.claim("i", [Row("job", 10, bytes([n]))], up_to=5, holder=bytes([n]))
        for n, each in enumerate([store, other] * 8)
    ]
    outcomes = await asyncio.gather(*claims)
    assert sorted(outcomes) == [[]] * 15 + [["job"]]
    assert await store.rows("i") == [Row("job", 10, bytes([outcomes.index(["job"])]))]


async def test_a_claim_takes_only_what_is_missing_lapsed_or_the_holders(store):
    late = 10**15 + 2**32
    theirs, bare = Row("theirs", 6, b"they"), Row("bare", late)
    await store.put("i", [Row("lapsed", 5, b"they"), Row("own", late, b"we"), theirs, bare])
    rows = [Row(x, late + 1, b"we") for x in ("bare", "lapsed", "new", "own", "theirs")]
    for _ in range(2):
        assert await store.claim("i", rows, up_to=5, holder=b"we") == ["lapsed", "new", "own"]
    assert await store.rows("i") == [theirs, bare, *rows[1:4]]
    assert await store.claim("i", [*rows, Row("more", 0)], up_to=-math.inf) == ["more"]
    assert await store.claim("i", rows[:1], up_to=math.inf) == ["bare"]


async def test_several_indexes_are_written_and_read_in_one_call(store):
    new, old = (bytes(5) + bytes([version]) for version in (2, 1))
    rows = {f"i{n}": [Row("a", n, new)] for n in range(9)}
    await store.put_each(rows, versioned=True)
    await store.put_each({index: [Row("a", -1, old)] for index in rows}, versioned=True)
    await store.put_each({})
    found = await store.get_each(dict.fromkeys(rows, ("a", "b")))
    assert found == [[row, None] for (row,) in rows.values()]
    assert await store.get_each({}) == []


@pytest.mark.parametrize("options", ["cluster"], indirect=True)
async def test_the_last_of_several_indexes_is_written_after_those_on_other_servers(store):
    send, steps = store._router._send, []

    async def noting(endpoint, commands, *rest):
        names = [name for name in ("listed", "stamp") if name in repr(commands)]
        steps.extend(f"{name} sent" for name in names)
        replies = await send(endpoint, commands, *rest)
        steps.extend(f"{name} written" for name in names)
        return replies

    store._router._send = noting
    rows = [Row("a", 0)]
    await store.put_each({f"listed{n}": rows for n in range(9)} | {"stamp": rows})
    assert not any(step.startswith("listed") for step in steps[steps.index("stamp sent") :])
    assert await store.get("stamp", ["a"]) == rows
