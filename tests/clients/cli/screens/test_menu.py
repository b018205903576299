from tests.conformance import SEED


async def test_an_entry_opens_by_arrows_or_by_a_click(skippy, clock):
    clock.stop()
    t = await skippy("Ada", "menu")
    await t.sees("▶  r")
    await t.do("down", "down", "enter", sees="How long a series?")
    await t.do("escape", sees="▶  s")
    t.click_on("Race a bot")
    await t.sees("How strong a bot?")
    await t.do("1", sees="Get ready")
    await t.sees("Snail")


async def test_a_chosen_deal_is_played_alone_or_raced(skippy):
    t = await skippy("Ada", "menu")
    for way, page in ("2", "t hint"), ("1", "known, "):
        await t.sees("Choose the deal")
        t.press("c")
        await t.answer(SEED, sees="Play it alone")
        await t.do(way, sees=page)
        t.press("q")


async def test_a_public_race_is_found_and_joined(skippy, club):
    t = await skippy("Ada", "menu")
    await t.sees("Open races")
    await t.do("o", sees="No public race is open")
    host = await club.player("Bo")
    seat = await host.join(await host.create(seed=SEED, public=True))
    assert await host.races(), "the host's node has listed it"
    await t.do("o", sees="Bo: 1 player, lobby")
    await t.do("1", sees="Join it")
    await t.do("1", sees="Players (2)")
    await t.do("q", sees="Race friends")
    await seat.until(lambda: seat.total == 1)
