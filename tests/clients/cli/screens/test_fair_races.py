from tests.clients.cli.screens.test_club import resign
from tests.clients.cli.screens.test_party import pick
from tests.conformance import SEED, WIN
from tests.support.terminal import keys_for, until_the_finish


async def test_a_handicap_and_a_penalty_are_seen_coming_and_explained(skippy, clock):
    clock.stop()  # so that the bot never finishes first
    ada = await skippy(
        "Ada", "race", "--countdown", 0, "--goal", 26, "--seed", SEED, "--no-autoplay"
    )
    await ada.sees("sprint to 26")
    await ada.do("b")
    await pick(ada, "Expert")
    await ada.sees("v evens it out")
    await ada.do("v", sees="Your goal is now 10 cards.")
    await ada.do("g")
    await pick(ada, "Ada, to 10")
    await ada.answer("5", sees="Ada to 5, you")
    await ada.do("s", sees="home 1/5")
    await ada.do(*["space", "u"] * 50, sees="50 moves, 30 free")
    await ada.sees("Each move after your first 80 adds 5 seconds.")
    await ada.do(*["space", "u"] * 60, sees="110 moves +2:30")
    await ada.do(*keys_for(*until_the_finish(SEED, WIN, 5)), sees="Cheetah wins.")
    await ada.sees("Ada finished first, but lost", "Penalty", "5/5", "26/26")
    await ada.do("r", sees="Ada to 5, you")
    await ada.sees("That race was lopsided.")


async def test_a_race_for_the_fewest_moves_shows_each_rivals_moves(skippy):
    terms = "--countdown", 0, "--bot", 1, "--goal", 26, "--fewest-moves", "--no-autoplay"
    ada = await skippy("Ada", "race", *terms)
    await ada.sees("0 moves")
    await ada.do("space", "u", "space", sees="2 moves")
    await ada.finds(r"Ada .* 1 in 2 ")
    assert ada.find(r"Snail \(bot\) .* \d+ in \d")
    await resign(ada)
    await ada.sees("Snail wins.")
