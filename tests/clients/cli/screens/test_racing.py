import pytest
from rich.cells import cell_len

from clients.cli.profile.identity import load_identity
from clients.cli.screens.ui import page
from clients.sdk.spectator import PAGE_SIZE
from engine.game import DRAW, Move, best_move, deal
from tests.conformance import SEED, WIN
from tests.support.proxy import Proxy
from tests.support.racing import board_after, play_line, start_race
from tests.support.terminal import keys_for, terminal, until_the_finish
from tests.support.wire import eventually

DEAL = deal(SEED)
LINK = r"http://\S+/party/\w+"


async def racing(skippy, club, *options, url=None, rival="Bo", **settings):
    """Ada's terminal, and the seat of the host, who races her through the SDK."""
    host = await club.player(rival)
    seat = await host.join(await host.create(**{"seed": SEED, "countdown": 0, **settings}))
    ada = await skippy("Ada", "join", f"{url}m/{seat.code}" if url else seat.code, *options)
    await ada.sees("Players (2)")
    await seat.start()
    await ada.sees("space draw")
    return ada, seat


async def server_has(club, code, board):
    async def is_stored():
        return (await club.servers[0].node.matches.find(code)).seats[1].run.board == board

    await eventually(is_stored)


@pytest.mark.parametrize("club", ["redis"], indirect=True)
async def test_two_race_to_a_win_a_third_watches_and_all_go_on_to_a_rematch(skippy, club):
    ada = await skippy("Ada", "race", "--seed", SEED, "--countdown", 0.3, "--no-autoplay")
    await ada.sees("Invite", "Waiting for a rival")
    bo = await skippy("Bo", "join", ada.find(LINK), "--no-autoplay", size=(130, 40))
    cy = await skippy("Cy", "watch", ada.find(LINK))
    await cy.sees("You are watching", "Ada", "Bo")
    for t in ada, bo:
        await t.sees("space ready")
        t.press("space")
    for t in ada, bo:
        await t.sees("space draw", "Ada", "Bo", "left")
        assert "hint" not in t.text

    bo.press(*keys_for(*WIN[:60]))
    home = f"home {board_after(60).home}/104"
    await cy.sees("Watching the leader", " Bo  base", home, "60 moves")
    await ada.sees("2nd of 2")
    await cy.do("right", sees="Watching Ada")

    ada.press(*keys_for(*until_the_finish(SEED, WIN)))
    await ada.sees("You finished 1st", "Bo  base", home)
    await bo.sees("Ada has finished 1st. Play on: t is a hint")
    await bo.do("r", sees="Resign?")
    await bo.do("y", sees="You came 2nd of 2")
    await ada.sees("You win!", "resigned", f"Seed       {SEED}")
    await cy.sees("Ada wins")

    await bo.do("r", sees="Players (2)")
    await ada.sees("Players (2)")
    await cy.sees("Players (2)", "You are watching")


async def test_a_key_makes_one_move_and_a_drawn_card_can_be_played_before_it_is_seen(skippy, club):
    ada, bo = await racing(skippy, club, "--no-autoplay", undo="safe")
    await ada.do("a", "space", "V", "z", sees="3 moves")
    line = best_move(DEAL.board, "t1"), DRAW, Move("w", "c4")
    assert ada.board == DEAL.play_all(DEAL.board, line)
    await server_has(club, bo.code, ada.board)


async def test_moves_show_while_the_server_is_away_and_reach_it_after(skippy, club, monkeypatch):
    async with Proxy(club.servers[0].port) as proxy:
        ada, bo = await racing(skippy, club, "--no-autoplay", url=proxy.url)
        proxy.refusing = True
        proxy.cut()
        await ada.sees("reconnecting…")
        await ada.do("A", "w", "space", sees="2 moves will be sent")
        assert "2 moves" in ada.text.splitlines()[0]
        assert ada.board.top("c1") == DEAL.board.top("t1")
        assert ada.board.top("w") == DEAL.stock[0]
        with monkeypatch.context() as patch:
            patch.setattr("clients.cli.screens.party.invite.LONG_OUTAGE_SECONDS", 0)
            await ada.sees("Ask the host if the link has changed.")
        proxy.refusing = False
        await ada.sees("of 2", "2 moves")
        await bo.until(lambda: bo.players[1].moves == 2)
        await server_has(club, bo.code, ada.board)
        # The client would leave a silent socket for a new one, if it could get any.
        proxy.refusing = True
        proxy.drop_replies()
        await ada.do("space", sees="slow link")
        proxy.refusing = False
        proxy.cut()
        await ada.quit()


async def test_the_link_takes_the_seat_back_and_the_older_window_is_told(skippy, club):
    ada, bo = await racing(skippy, club, "--no-autoplay")
    await ada.do("space", sees="1 move")
    await server_has(club, bo.code, board := ada.board)
    again = await skippy("Ada", "join", str(bo.link))
    await again.sees("1 move")
    assert again.board == board
    await ada.sees("taken over in another window")
    await ada.do("enter", sees="1 move")
    await ada.do("u", sees=" 39 ")
    await ada.do("q", sees="Leave the race?")
    ada.press("y")
    await ada.closes()
    assert ada.app.farewell == f"Your seat is kept: skippy join {bo.link}"


async def test_the_clock_is_the_servers(skippy, club, clock):
    clock.skip(300)
    ada, _ = await racing(skippy, club, time_limit=3630)
    assert ada.find(r"0:\d\d  1:00:\d\d left")


async def test_undo_follows_the_races_rule(skippy, club):
    ada, _ = await racing(skippy, club, undo="safe")
    await ada.do("space", "u", sees="A draw can't be undone in this race.")


async def test_a_sprint_ends_at_its_goal_and_the_finisher_can_leave_at_once(skippy, club):
    ada, _ = await racing(skippy, club, "--no-autoplay", goal=26)
    await ada.sees("– of 2")
    ada.press(*keys_for(*until_the_finish(SEED, WIN, 26)))
    await ada.sees("You finished 1st")
    await ada.do("q")
    await ada.closes()


async def test_the_last_keys_of_a_race_do_nothing_on_its_results(skippy, club, monkeypatch):
    monkeypatch.setattr(page, "IGNORE_INPUT_SECONDS", 600)
    ada, bo = await racing(skippy, club)
    await bo.end()
    await ada.until(lambda: "Results" in ada.text and not ada.app._switching.locked())
    results = ada.app.screen
    ada.press("g", "p", "r")
    await ada.pilot.pause()
    assert ada.app.screen is results and not results.outcome.done()


@pytest.mark.parametrize("text", ["[/ <b>x</b>", "\x1b[2J=1+1", "👩‍👩‍👧 漢字 שלום"])
async def test_a_name_or_a_chat_line_stays_text(skippy, club, text):
    ada, bo = await racing(skippy, club, rival=text)
    await bo.say(text)
    end = text[-4:]
    await ada.until(lambda: ada.text.count(end) == 3)
    assert {cell_len(line) for line in ada.lines} == {80} and "\x1b" not in ada.text
    await bo.end()
    await ada.sees(f"{end} ended the race")
    assert ada.text.count(end) == 4


async def test_two_with_one_name_are_told_apart(skippy, club):
    ada, twin = await racing(skippy, club, rival="Ada")
    tags = [f"Ada#{row.player[:4]}" for row in twin.players]
    await ada.sees(*tags)
    await twin.end()
    await ada.sees("Results", *tags)


async def test_the_host_runs_the_lobby(skippy, club):
    ada = await skippy("Ada", "race", "--seed", SEED)
    await ada.sees("Invite")
    client = await club.player("Bo")
    bo = await client.join((await client.parties.get(ada.find(LINK))).match)
    await ada.do("b", sees="Add a bot")
    await ada.do("3", sees="Hare bot 3")
    await ada.do("o", sees="Change a setting")
    await ada.do("1", sees="sprint to 52")
    ada.press("3")
    await ada.do("/", sees="Say")
    await ada.answer("quick one?", sees="Ada: quick one?")
    await ada.do("n", sees="Your name")
    await ada.do(*"Bo", "ctrl+u", *"Ada X", "backspace", "L", "enter", sees="Ada L you")
    await ada.do("@", sees="Lock")
    await ada.sees("Copy the invite link")
    await ada.do("1", sees="locked")
    await bo.until(lambda: bo.locked and bo.chat and bo.players[0].name == "Ada L")
    assert (bo.settings.goal, bo.chat[0].text) == (26, "quick one?")
    assert load_identity("Ada").name == "Ada L"

    late = await skippy("Cy", "join", bo.code)
    await late.sees("The host has locked this race")
    await late.do("enter", sees="You are watching")

    await ada.do("@", sees="Remove a player")
    await ada.do("2", sees="Hare (bot)")
    await ada.do("1", sees="Players (2)")
    await bo.until(lambda: bo.closed)
    assert bo.closed.code == "removed"


async def test_a_player_can_change_to_watching_and_join_late(skippy, club):
    host = await club.player("Bo")
    bo = await host.join(await host.create(seed=SEED, countdown=0))
    ada = await skippy("Ada", "join", bo.code)
    await ada.sees("Players (2)")
    await ada.do("w", sees="You are watching")
    await bo.start()
    await bo.until(lambda: bo.dealt)
    await play_line(bo, WIN[:5])
    await ada.sees("5 moves", "j join late")
    await ada.do("j", sees="running clock")
    await ada.do("y", sees="space draw")
    await ada.do("space", sees=" 38 ")
    await bo.until(lambda: [row.moves > 0 for row in bo.players] == [True, True])


async def test_a_large_race_shows_the_leaders_and_oneself(skippy, club):
    ada, bo = await racing(skippy, club)
    for number in range(8):
        seat = await (await club.player(f"Late {number}")).join(bo.code)
        await play_line(seat, WIN[:40])
    await ada.sees("10th of 10", "▶10 Ada", "1 Late 0")
    await bo.end()
    await ada.sees("Late 0 wins.", "   9  Ada", "↑↓ shows the rest")
    await ada.do("down", "down", "down", "down", sees="Late 7")


async def test_with_no_server_the_window_hosts_a_race_against_a_bot_and_shows_par(own_port):
    arguments = "race", "--bot", 3, "--seed", SEED, "--countdown", 0, "--no-autoplay"
    async with terminal(*arguments) as ada:
        await ada.sees("space draw", "Hare (bot)")
        ada.press(*keys_for(*until_the_finish(SEED, WIN)))
        await ada.sees("You win!", "To par", f"http://127.0.0.1:{own_port}/c/")
        par, moves = ada.find(r"(?<=Par {8})\d+"), ada.find(r"(?<=104 {4})\d+")
        assert f"{int(moves) - int(par):+}" in ada.find(r"1  .*")


async def test_a_window_that_hosts_stays_open_for_its_guests():
    async with terminal("race", "--seed", SEED) as ada:
        await ada.sees("Invite", "skippy race --host 0.0.0.0")
        async with terminal("join", ada.find(LINK), "--profile", "Bo") as bo:
            await bo.sees("Players (2)")
            await ada.do("q", sees="This window is the server for 1 other connection")
            await bo.sees("Players (1)", "you, stand-in")
        await ada.closes()


async def test_a_removed_racer_is_told_and_the_last_spectator_is_not_left_hanging(skippy, club):
    host = await club.player("Bo")
    watched = await host.watch(await host.create(seed=SEED, countdown=0))
    ada, cy = await skippy("Ada", "join", watched.code), await skippy("Cy", "watch", watched.code)
    await cy.sees("Players (1)")
    await watched.start()
    await cy.sees("Ada  base")
    await watched.kick(watched.players[0].player)
    await ada.closes()
    assert "removed you" in ada.app.failure
    await cy.sees("Results")


async def test_a_spectator_gets_the_board_of_a_leader_beyond_the_first_page(skippy, club):
    names = (f"No {number}" for number in range(PAGE_SIZE + 1))
    *_, last = await start_race(*await club.players(*names))
    cy = await skippy("Cy", "watch", last.code)
    await cy.sees("No 0  base")
    await play_line(last, WIN[:40])
    await cy.sees(f"No {PAGE_SIZE}  base", f"home {board_after(40).home}/104")
