"""Queries never write, and serve what there is when the projector can't go on."""

import asyncio
import contextvars

import msgpack
import pytest

from race_server.club import queries
from race_server.club.ledger import LEDGER
from race_server.store import Append, StoreError
from tests.support.club import finish


async def ask_everything(client, match, series):
    pages = client.club
    return await asyncio.gather(
        pages.leaderboard(),
        pages.result(match),
        pages.series(series),
        pages.profile(),
        pages.history(),
        pages.daily(),
        pages.archive(),
    )


async def first_round(club, *players):
    seats = await club.start(await players[0].create(countdown=0, rounds=2, ranked=True), *players)
    return seats, (await club.servers[0].node.matches.find(seats[0].code)).info.origin.ref


@pytest.mark.parametrize("trouble", ["refused", "slow"])
async def test_queries_only_read_while_results_can_not_be_recorded(club, monkeypatch, trouble):
    ada, bo = await club.players("Ada", "Bo")
    await club.settle(ada, bo)
    await ada.club.leaderboard()
    seats, series = await first_round(club, ada, bo)
    await club.win(seats[0], seconds=60, home=26)
    await club.win(seats[1], seconds=0, home=12)
    writers, mended = set(), asyncio.Event()
    # Each task that a query starts, however indirectly, inherits this.
    origin = contextvars.ContextVar("origin", default="background")

    def watch(store, name):
        method = getattr(store, name)

        async def write(target, *arguments, **options):
            # An append without entries only compares heads.
            if name != "append" or any(each.entries for each in target):
                writers.add(origin.get())
            if name == "append" and target[0].log == LEDGER and not mended.is_set():
                if trouble == "refused":
                    raise StoreError("the store is full")
                await mended.wait()
            return await method(target, *arguments, **options)

        monkeypatch.setattr(store, name, write)

    def mark(route):
        def start(*arguments):
            context = contextvars.copy_context()
            context.run(origin.set, route.shape.type_name())
            context.run(route.start, *arguments)

        return route._replace(start=start)

    for server in club.servers:
        routes = server.gateway.routes
        for name in ("leaderboard", "result", "series", "profile", "history", "daily", "archive"):
            routes[name] = mark(routes[name])
        for name in ("append", "put", "put_each", "claim", "remove", "delete_log", "delete_index"):
            watch(server.node.store, name)
    with monkeypatch.context() as patch:
        patch.setattr(queries, "WAIT_SECONDS", 0.05)
        await finish(seats)
        board, result, table, profile, *_ = await ask_everything(ada, seats[0].code, series)
    assert (board.rows[0].races, profile.races, table.played) == (60, 60, 1)
    assert result.rated and [each.rating for each in result.players] == [None, None]

    mended.set()
    board, result, table, profile, *_ = await ask_everything(ada, seats[0].code, series)
    assert (board.rows[0].races, profile.races, table.played) == (61, 61, 1)
    assert result.players[0].change > 0
    assert writers == {"background"}


async def test_an_entry_of_an_unknown_kind_leaves_the_club_open(club, caplog):
    ada, bo = await club.players("Ada", "Bo")
    await club.settle(ada, bo)
    await ada.club.rename("Ada L")
    board = await ada.club.leaderboard()
    (head,) = await club.store.heads([LEDGER])
    await club.store.append([Append(LEDGER, head, [msgpack.packb([99, "from the future"])])])

    assert [await ada.club.rename(name) for name in ("Ada B", "Ada L")] == ["Ada B", "Ada L"]
    assert (await club.daily(ada)).code != (await club.daily(ada)).code
    assert (await ada.club.quick()).match
    seats, series = await first_round(club, ada, bo)
    await finish(seats)
    last = await club.play_ranked(await club.start(await ada.club.next_round(series), ada, bo))
    for client in (ada, bo):
        now, result, table, profile, *_ = await ask_everything(client, last, series)
        assert now.rows == board.rows and result.rated and profile.races == 60
        assert table.finished and table.winners == [ada.player]
    assert caplog.text.count("upgrade this node") == len(club.servers)
    # Two renames, two attempts and two rounds wait behind it for a newer node.
    assert (await club.store.heads([LEDGER]))[0].length == head.length + 7
