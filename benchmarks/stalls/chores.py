"""What a node does unasked, each at its worst. Each sets its stage, and gives its worst stall."""

import asyncio
import os
import signal
import tempfile
from collections.abc import Awaitable, Callable, Collection

from benchmarks.load.wire import for_each
from benchmarks.stalls import stages as on
from benchmarks.stalls.rig import Rig
from benchmarks.stalls.stages import Person, Theatre
from race_server.admin.moderation.orders import Moderator
from race_server.club.identity_rows import IdentityRows, identities_cursor
from race_server.club.indexes import Indexes
from race_server.club.ledger import LEDGER
from race_server.matches.match_log import MATCH_LOG
from race_server.matches.match_type import MATCH_LEASES
from race_server.matches.retention import FINISHED
from race_server.runtime.expiring_index import ExpiringIndex
from race_server.store import EMPTY, Row, Store
from race_server.store.archive.store import is_archived
from race_server.support.clock import wall_clock

# It opens no tunnel. A shared node takes a local connection with X-Forwarded-For for a visitor.
_SHARE_COMMAND = "sh -c 'echo https://shared.example; exec sleep 3600' {port}"


async def _until(condition: Callable[[], Awaitable[object]]) -> None:
    while not await condition():  # noqa: ASYNC110 - it is another process's doing
        await asyncio.sleep(0.05)


async def _recorded(store: Store, codes: list[str]) -> None:
    async def all_are() -> bool:
        return all(await store.get(FINISHED, codes))

    await _until(all_are)


async def _age(store: Store, codes: Collection[str], hours: int) -> None:
    """Make it that long ago that these matches finished."""
    await _recorded(store, list(codes))
    await store.put(FINISHED, [Row(code, wall_clock() - hours * 3_600_000) for code in codes])


async def _deadlines(rig: Rig) -> float:
    theatre = rig.theatre
    lobbies = await on.own_lobbies(await theatre.stage(on.strangers, keep=True), time_limit=0.2)

    async def race_to_the_end() -> None:
        await asyncio.gather(*(own.tell(own.people, "start") for own in lobbies))
        await _recorded(theatre.store, [own.fields["match"] for own in lobbies])

    return await rig.worst_stall(rig.warm, race_to_the_end())


async def _recognition(rig: Rig) -> float:
    """As many visitors as may wait ask to be members of a full party, whose people have gone."""
    node = await rig.node("--share-command", _SHARE_COMMAND)
    theatre = Theatre(node.port, rig.theatre.many)
    rig.stack.callback(theatre.close)
    stage = await theatre.match(on.LIMITS.players)
    operator, party = stage.host, stage.fields["party"]
    visitors = [Person() for _ in range(theatre.many(50, 2))]
    theatre.everyone += visitors
    for number, visitor in enumerate(visitors, 1):
        await visitor.enter(theatre.port, headers=f"X-Forwarded-For: 198.51.100.{number}\r\n")
    for member in stage.people[1:]:
        member.close()

    async def all_have_gone() -> bool:
        members = (await operator.ask("party", party=party))["members"]
        return sum(member["connected"] for member in members) == 1

    async def ask(visitor: Person) -> None:
        await visitor.request("recognitions")
        absent = (await visitor.ask("absent_members", party=party))["members"]
        await visitor.request("ask_recognition", party=party, name=absent[0]["name"])

    async def withdraw_if_declined(visitor: Person) -> None:
        if (await visitor.ask("recognitions"))["own"]["state"] == "declined":
            await visitor.request("withdraw_recognition")

    async def ask_and_answer() -> None:
        await operator.ask("recognitions")
        await for_each(visitors, ask)
        first, *rest = (x["request"] for x in (await operator.ask("recognitions"))["waiting"])
        await operator.ask("decline_recognition", requests=rest)
        await for_each(visitors, withdraw_if_declined)
        await operator.ask("recognise", request=first)

    await _until(all_have_gone)
    return await rig.worst_stall(node, ask_and_answer())


async def _retention(rig: Rig) -> float:
    store = rig.theatre.store
    results = await rig.theatre.stage(on.results_of_200)
    others = await store.rows(FINISHED, limit=rig.theatre.many(200, 1), descending=True)
    codes = {results.fields["match"], *(row.member for row in others)}

    async def are_gone() -> bool:
        return set(await store.heads([*map(MATCH_LOG.name, codes)])) == {EMPTY}

    await _age(store, codes, hours=48)
    return await rig.worst_stall(rig.warm, _until(are_gone))


async def _take_over(rig: Rig) -> float:
    """The cold node dies with these races, which run out of time as they are taken over."""
    theatre, store = Theatre(rig.cold.port, rig.theatre.many), rig.theatre.store
    rig.stack.callback(theatre.close)
    seconds = theatre.many(2000, 200) / 1000
    lobbies = await on.own_lobbies(await on.strangers(theatre), time_limit=seconds)
    await asyncio.gather(*(own.tell(own.people, "start") for own in lobbies))
    os.kill(rig.cold.pid, signal.SIGKILL)
    codes = [own.fields["match"] for own in lobbies]

    async def lapse() -> None:
        await ExpiringIndex(store, MATCH_LEASES).put(dict.fromkeys(codes), 0)
        await _recorded(store, codes)

    return await rig.worst_stall(rig.warm, lapse())


async def _projecting(rig: Rig) -> float:
    """All that the cases before it have put in the ledger, and a large field in any case."""
    store = rig.theatre.store
    await _recorded(store, [(await rig.theatre.stage(on.decided, keep=True)).fields["match"]])
    (end,), empty = await store.heads([LEDGER]), (await Indexes.current(store)).following()

    async def has_caught_up() -> bool:
        cursors = await empty.cursor(), await identities_cursor(empty)
        return end is not None and min(cursors).length >= end.length

    async def project() -> None:
        await empty.make_current()
        await _until(has_caught_up)

    return await rig.worst_stall(rig.warm, project())


async def _orders(rig: Rig) -> float:
    """They rewrite the logs of a match and a party that 1,000 are in, who then load them anew."""
    stage, store = await rig.theatre.stage(on.decided, keep=True), rig.theatre.store
    moderator = Moderator(store, wall_clock)

    async def give_orders() -> None:
        await moderator.ban(stage.people[1].player)
        await moderator.rename(stage.host.player, "Renamed")
        await stage.tell([stage.host, *stage.people[2:]], "look")

    return await rig.worst_stall(rig.warm, give_orders())


async def _scrub(rig: Rig) -> float:
    """It reads all that the cases before it have stored."""
    stage, store = await rig.theatre.stage(on.decided, keep=True), rig.theatre.store

    async def is_done() -> bool:
        return not await IdentityRows(await Indexes.current(store)).backlog()

    async def erase() -> None:
        await stage.people[-1].ask("erase", player=stage.fields["player"])
        await _until(is_done)

    return await rig.worst_stall(rig.warm, erase())


async def _archiving(rig: Rig) -> float:
    """A new node sweeps the store, moves the longest logs, and reads them back."""
    theatre, reader = rig.theatre, Person()
    stages = [await theatre.stage(each) for each in (on.long_seat_results, on.long_results)]
    codes = [stage.fields["match"] for stage in stages]
    await _age(theatre.store, codes, hours=2)
    folder = rig.stack.enter_context(tempfile.TemporaryDirectory())
    node = await rig.node("--archive", folder, "--archive-after", "3600")

    async def have_moved() -> bool:
        return all([await is_archived(theatre.store, MATCH_LOG.name(code)) for code in codes])

    async def move_and_read() -> None:
        await _until(have_moved)
        theatre.everyone.append(reader)
        await reader.enter(node.port)
        for code in codes:
            await reader.ask("look", match=code)

    return await rig.worst_stall(node, move_and_read())


# They come after the requests, since they spoil what those use.
CHORES: dict[str, Callable[[Rig], Awaitable[float]]] = {
    "1,000 public races run out of time, with webhooks": _deadlines,
    "50 ask to be recognised in a party of 1,000": _recognition,
    "taking over 1,000 races of a dead node": _take_over,
    "retention deletes 200 matches": _retention,
    "projecting the whole ledger": _projecting,
    # First, since a node rests after an order before it scrubs again.
    "erase, and its scrub": _scrub,
    "an operator bans and renames": _orders,
    "archiving the longest logs": _archiving,
}
# Requests that a chore makes.
REQUESTS = {
    *("erase", "recognitions", "absent_members", "ask_recognition"),
    *("recognise", "decline_recognition", "withdraw_recognition"),
}
