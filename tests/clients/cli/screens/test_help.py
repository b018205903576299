from clients.cli.screens.party import reactions
from engine.game import deal
from tests.support.boards import careless_line
from tests.support.racing import play_line


async def test_a_stuck_racer_is_offered_help_and_reactions_show_under_the_board(
    skippy, club, monkeypatch
):
    dealt, bo = deal("example-7"), await club.player("Bo")
    rival = await bo.join(await bo.create(seed=dealt.seed, countdown=0, undo="off"))
    t = await skippy("Ada", "join", rival.code, "--no-autoplay")
    await rival.until(lambda: rival.total == 2)
    await rival.start()
    await t.sees("r resign")
    assert "go back" not in t.text
    await rival.react("wow")
    await t.sees("Bo 😮")
    await t.do("+", sees="Ada 👏")
    monkeypatch.setattr(reactions, "_SECONDS_SHOWN", 0)
    await t.until(lambda: "👏" not in t.text)
    await play_line(t.app.screen.match, [str(move) for move in careless_line(dealt)])
    await t.sees("Stuck")
    await club.win(rival, seconds=200)
    await t.sees("t hint", "< go back", "✓", "from here. < goes back to a win")
    await t.do("<", sees="From here it can be won")
    await t.do("t", sees="Hint: ")
    await t.do("<", sees="This can still be won")
    await rival.end()
    await t.sees("Ada had help.")
