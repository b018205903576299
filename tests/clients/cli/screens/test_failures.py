import asyncio
import socket

import pytest

from clients.cli.profile.identity import load_identity
from clients.cli.screens.app import SkippyApp
from clients.cli.screens.session import Session
from tests.support.command import complaint
from tests.support.command import skippy as plain_skippy
from tests.support.terminal import terminal


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["play"], 1, "needs a terminal"),
        (["play", "--seed", " "], 1, "seed"),
        (["join", "http://127.0.0.1:1/nothing"], 1, "is not a link"),
        (["replay", "missing.jsonl"], 1, "can't read missing.jsonl"),
        (["race", "--bot", "6"], 2, "--bot"),
        (["race", "--quick", "--daily"], 2, "no other choice"),
        (["race", "--daily", "--goal", "26"], 2, "no other choice"),
    ],
)
def test_a_bad_call_gets_one_line(arguments, status, cause):
    assert cause in complaint(plain_skippy(*arguments), status)


@pytest.mark.parametrize("command", ["join", "watch", "replay"])
async def test_an_unknown_code_is_named(skippy, command):
    t = await skippy("Ada", command, "K7QM3X")
    await t.closes()
    assert "K7QM3X" in t.app.failure and "series" not in t.app.failure


@pytest.mark.parametrize(
    ("name", "cause"),
    [("x" * 41, "40 characters"), ("\u3164", "no character that shows"), ("\udce9", "Unicode")],
    ids=["long", "blank", "undecodable"],
)
async def test_a_refused_name_is_not_remembered(skippy, name, cause):
    t = await skippy("Ada", "race", "--name", name)
    await t.closes()
    assert cause in t.app.failure and load_identity("Ada").name == "Ada"


async def test_a_crash_does_not_print_the_players_token(capsys):
    async def flow(app):
        token = app.session.identity().token
        raise RuntimeError(f"a bug after {len(token)} characters")

    await SkippyApp(flow, Session()).run_async(headless=True)
    printed = capsys.readouterr().err
    assert "RuntimeError: a bug" in printed and load_identity().token not in printed


async def test_a_named_server_that_is_down_is_not_replaced_by_a_hosted_one():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        async with terminal("race", "--server", f"127.0.0.1:{closed.getsockname()[1]}") as t:
            await t.closes()
    assert "nothing is listening there" in t.app.failure and not t.app.session.hosted


async def test_a_port_that_another_program_holds_is_reported():
    async with await asyncio.start_server(lambda _, out: out.close(), "127.0.0.1", 0) as other:
        port = other.sockets[0].getsockname()[1]
        async with terminal("race", "--port", port) as t:
            await t.closes()
    assert "can't host" in t.app.failure and str(port) in t.app.failure


async def test_the_menu_outlives_a_mistake_and_a_wait_that_is_given_up():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        async with terminal("menu", "--server", f"127.0.0.1:{silent.getsockname()[1]}") as t:
            await t.sees("Race friends")
            t.press("j")
            await t.answer("no/link", sees="is not a link")
            await t.do("r", sees="Setting up the race")
            await t.do("q", sees="Race friends")
            t.press("q")
            await t.closes()
            assert not t.app.failure
