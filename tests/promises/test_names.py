from tests.promises import names


async def test_every_promised_name_is_kept_and_every_new_one_is_pinned():
    current, pinned = await names.current(), names.pinned()
    assert sorted(pinned - current) == [], "programs written for a release rely on these"
    assert sorted(current - pinned) == [], "pin these with: python -m tests.promises names"
