"""A party's posted deals, through the socket."""

import asyncio
import json
from urllib.error import HTTPError

import pytest

from engine.game import deal as dealt
from engine.party.events import DealClosed
from engine.race import read_record
from race_server.admin.moderation.orders import Moderator
from race_server.admin.tailing import public_line
from race_server.matches.match_log import MATCH_LOG
from race_server.matches.retention import FINISHED
from race_server.parties.deal_follower import DealFollower
from race_server.parties.indexes import ready_to_archive
from race_server.parties.party_log import PARTY_LOG, _read_snapshot, save_snapshot
from race_server.store.raw_logs import read_whole
from tests.support.club import on_each_store, secret_line
from tests.support.redis_faults import full
from tests.support.redis_server import RedisServer
from tests.support.server import fetch, running
from tests.support.wire import eventually, record

HOUR = 3600
WEEK = 7 * 24 * HOUR


class Group:
    """Ada's party, with one posted deal."""

    def __init__(self, server, clock, wires):
        self.server, self.clock, self._wires = server, clock, wires

    async def gather(self, *names):
        ada = await self.connect("Ada")
        created = await ada.ok("create", goal=6)
        self.party, self.lobby, self.ada = created["party"], created["match"], ada
        return ada, *[await self.member(name) for name in names]

    async def connect(self, name, server=None):
        return await self._wires(server or self.server, name, token=f"token of {name}")

    async def member(self, name):
        wire = await self.connect(name)
        await wire.ok("party", party=self.party, follow=True)
        return wire

    async def post(self, seconds=WEEK, **terms):
        terms = {"goal": 6, "countdown": 0, "closes_at": self.clock() + seconds * 1000, **terms}
        self.deal = (await self.ada.ok("post_deal", party=self.party, **terms))["deal"]
        self.ids = {"party": self.party, "deal": self.deal}

    async def attempt(self, wire):
        return (await wire.ok("play_deal", **self.ids))["match"]

    async def begin(self, wire):
        code = await self.attempt(wire)
        await wire.ok("join", match=code)
        await wire.ok("start", match=code)
        return code

    async def play(self, wire, seconds=10, home=None):
        """Reaches the goal in that time, or resigns with `home` cards."""
        code = await self.begin(wire)
        goal = (await wire.ok("join", match=code))["you"]["goal"]
        self.clock.skip(seconds)
        await wire.play(code, (await secret_line(self.server, code, home or goal))[1])
        if home:
            await wire.ok("resign", match=code)
        return code

    async def seen_by(self, wire):
        deals = (await wire.ok("party", party=self.party))["deals"]
        return next(each for each in deals if each["deal"] == self.deal)

    async def season(self, wire):
        rows = (await wire.ok("party", party=self.party))["season"]
        return [(row["name"], row["points"]) for row in rows]

    async def closings(self):
        entries = (await read_whole(self.server.node.store, PARTY_LOG.name(self.party))).entries
        return [x for x in map(PARTY_LOG.decode, entries) if isinstance(x, DealClosed)]

    async def revealed(self):
        return (await self.server.node.parties.find(self.party)).deal(self.deal).revealed


@pytest.fixture
async def group(launch, clock, wires):
    return Group(await launch(), clock, wires)


def ranking(deal):
    return [(row["place"], row["name"], row["points"]) for row in deal["rows"]]


@on_each_store
async def test_members_play_once_against_those_before_them(club, clock, wires):
    group = Group(club.servers[0], clock, wires)
    ada, bo, cy = await group.gather("Bo", "Cy")
    await bo.refused("forbidden", "post_deal", party=group.party, closes_at=clock() + 10**6)
    await group.post(key="sunday")
    first = group.deal
    await group.post(key="sunday")
    assert group.deal == first
    await bo.push("party_changed", lambda push: push["state"]["deals"])

    lobby, elsewhere = await group.attempt(bo), await group.connect("Bo", club.servers[1])
    own = await group.play(ada, 30)
    assert (await group.attempt(ada), await group.attempt(elsewhere)) == (own, lobby)
    # Ghosts alone can't start it, nor can its player change its terms.
    await bo.refused("wrong_phase", "start", match=lobby)
    for request, fields in {
        "settings": {"goal": 2},
        "add_bot": {"level": 1},
        "even_out": {},
    }.items():
        await bo.refused("forbidden", request, match=lobby, **fields)
    state = await bo.ok("look", match=lobby)
    assert [(x["name"], x["kind"]) for x in state["players"]] == [("Ada", "ghost")]
    assert (state["posted_in"], state["party"]) == (group.party, None)

    await group.play(bo, 10)
    deal = await group.seen_by(cy)
    assert ranking(deal) == [(1, "Bo", None), (2, "Ada", None)]
    assert ([x["name"] for x in deal["waiting_for"]], deal["may"]) == (["Cy"], ["play_deal"])
    node = group.server.node
    party = await node.parties.find(group.party)
    await save_snapshot(node.store, party, node.parties.open(group.party).head)
    assert (await _read_snapshot(node.store, group.party))[0] == party
    last = await group.play(cy, 5, home=3)
    deal = await group.seen_by(cy)
    assert ranking(deal) == [(1, "Bo", 3), (2, "Ada", 2), (3, "Cy", 1)]
    assert deal["outcome"]["headline"]["text"] == "Bo wins the deal"
    assert len(read_record(await record(cy, last)).seats) == 3
    assert await group.attempt(cy) == last
    assert (await ada.ok("party", party=group.party))["table"] == []
    clock.skip(WEEK)
    assert await group.season(ada) == [("Bo", 3), ("Ada", 2), ("Cy", 1)]


async def test_the_deal_is_closed_by_every_road_to_those_who_have_yet_to_play(group):
    ada, bo, cy = await group.gather("Bo", "Cy")
    await group.post()
    code, running_one = await group.play(ada), await group.begin(cy)
    seed = (await group.seen_by(ada))["seed"]
    assert (await ada.ok("look", match=code))["seed"] == seed
    for request in ("record", "review"):
        await ada.ok(request, match=code)
    await ada.refused("forbidden", "challenge", match=code)
    assert {"record", "challenge"} & {*(await ada.ok("look", match=code))["may"]} == {"record"}
    await ada.ok("watch", match=running_one)
    # A race against its ghosts would show the seed to anyone.
    await ada.refused("forbidden", "create", ghosts=code)

    latecomer, stranger = await group.member("Di"), await group.connect("Eve")
    scouted = await group.play(latecomer, home=2)
    await latecomer.ok("review", match=scouted, early=True)
    for wire in (bo, cy, latecomer, stranger):
        for match in (code, running_one, scouted):
            await wire.ok("look", match=match)
            for request in ("record", "review", "challenge", "watch"):
                await wire.refused("forbidden", request, match=match)
            await wire.refused("forbidden", "watch", match=match, unseen=True)
            await wire.ask("results", code=match)
        await wire.refused("forbidden", "hint", board=dealt(seed).board.to_json())
        await wire.ok("history", player=ada.player)
    await bo.refused("forbidden", "join", match=running_one)
    for wire in (bo, cy, latecomer):
        await group.seen_by(wire)
    assert group.party not in json.dumps(stranger.frames)
    assert not any(seed in json.dumps(x.frames) for x in (bo, cy, latecomer, stranger))

    node = group.server.node
    race, events = await node.matches.find(code), await MATCH_LOG.events(node.store, code)
    lines = [public_line(race, event, 0, node.clock()) for event in events]
    assert not any(
        "seed" in line or (line["type"] == "moved" and "moves" in line) for line in lines
    )
    for path in (f"api/v1/matches/{code}", f"m/{code}", f"c/{code}"):
        assert seed not in str(await fetched(group.server, path))
    with pytest.raises(HTTPError, match="403"):
        await fetched(group.server, f"api/v1/matches/{code}/record")

    await cy.ok("resign", match=running_one)
    await group.play(bo)
    assert seed in await record(stranger, code)
    await eventually(group.revealed)
    await stranger.ok("hint", board=dealt(seed).board.to_json())
    await stranger.ok("create", ghosts=code)


async def fetched(server, path):
    return await asyncio.to_thread(fetch, f"{server.url.rstrip('/')}/{path}")


async def test_handicaps_and_fewest_moves_apply(group):
    ada, bo = await group.gather("Bo")
    await bo.ok("join", match=group.lobby)
    await ada.ok("handicap", match=group.lobby, player=bo.player, goal=3)
    await group.post(rank_by="moves")
    assert (await group.seen_by(ada))["goals"] == {bo.player: 3}
    await group.play(bo, seconds=100)
    code = await group.play(ada, seconds=5)
    goals = {x["name"]: x["goal"] for x in (await ada.ok("look", match=code))["players"]}
    assert goals == {"Ada": 6, "Bo": 3}
    assert ranking(await group.seen_by(ada)) == [(1, "Bo", 2), (2, "Ada", 1)]
    assert read_record(await record(ada, code)).info.goals

    terms = {"party": group.party, "closes_at": group.clock() + 10**6}
    for wrong in ({"ranked": True}, {"goals": {bo.player: 1}}, {"closes_at": 5}, {"goal": 0}):
        await ada.refused("bad_request", "post_deal", **terms | wrong)
    await group.post(goals={})
    assert (await group.seen_by(ada))["goals"] == {}


async def test_it_counts_once_although_the_server_was_off_at_the_deadline(
    store_options, clock, wires
):
    async with running(store_options, clock=clock) as server:
        group = Group(server, clock, wires)
        ada, bo, cy, _ = await group.gather("Bo", "Cy", "Di")
        await group.post(seconds=600)
        await group.play(ada, home=2)
        under_way, _ = await group.begin(bo), await group.attempt(cy)
        assert (await bo.ok("look", match=under_way))["ends_at"] == (await group.seen_by(bo))[
            "closes_at"
        ]
        await bo.play(under_way, (await secret_line(server, under_way, 3))[1])
    clock.skip(WEEK)
    async with running(store_options, clock=clock, retention_days=1) as group.server:
        # Nobody connects until it has counted.
        (closed,) = await eventually(group.closings)
        assert [(x.name, x.points) for x in closed.scores] == [("Bo", 2), ("Ada", 1)]
        await eventually(group.revealed)
        assert await group.season(await group.connect("Di")) == [("Bo", 2), ("Ada", 1)]


async def test_a_lobby_that_closes_unused_is_no_attempt_and_an_open_deal_is_kept(
    launch, clock, wires
):
    group = Group(await launch(retention_days=1), clock, wires)
    (ada,) = await group.gather()
    store = group.server.node.store
    await group.post()
    unused = await group.attempt(ada)
    clock.skip(2 * HOUR)
    await ada.refused("forbidden", "record", match=unused)
    code = await group.play(ada)
    assert code != unused
    await ada.ok("leave", match=code)
    clock.skip(3 * 24 * HOUR)
    await eventually(lambda: is_deleted(store, group.lobby))
    assert await store.get(FINISHED, [code]) == [None]
    assert await ready_to_archive(store, [group.party], clock()) == []
    # A party of one has waited for friends.
    bo = await group.member("Bo")
    await group.play(bo, seconds=20)
    assert ranking(await group.seen_by(bo)) == [(1, "Ada", 2), (2, "Bo", 1)]
    await eventually(group.revealed)
    assert (await store.get(FINISHED, [code]))[0].score > clock() - HOUR * 1000


async def is_deleted(store, code):
    return not (await read_whole(store, MATCH_LOG.name(code))).entries


async def test_calling_a_deal_off_ends_its_attempts(group):
    ada, bo = await group.gather("Bo")
    await group.post()
    await group.begin(bo)
    await bo.refused("forbidden", "cancel_deal", **group.ids)
    await ada.ok("cancel_deal", **group.ids)
    await bo.push("finished")
    await ada.refused("wrong_phase", "play_deal", **group.ids)
    assert [x.scores for x in await group.closings()] == [()]


async def test_an_operators_orders_reach_attempts_ghosts_and_scores(group):
    ada, bo, cy, di = await group.gather("Bo", "Cyprian", "Di")
    moderator = Moderator(group.server.node.store, group.clock)
    await group.post()
    await group.play(cy, seconds=5)
    cheated, honest = await group.play(bo, seconds=10), await group.play(ada, seconds=20)
    await moderator.erase(cy.player)
    await group.server.node.identities.refresh()
    await group.play(di, seconds=30)
    assert ranking(await group.seen_by(ada)) == [(1, "Bo", 3), (2, "Ada", 2), (3, "Di", 1)]
    assert "Cyprian" not in await record(ada, honest)
    await moderator.void(cheated)
    deal = await group.seen_by(ada)
    assert ranking(deal) == [(1, "Ada", 2), (2, "Di", 1)]
    assert deal["outcome"]["winners"] == [ada.player]
    assert await group.season(ada) == [("Ada", 2), ("Di", 1)]


@pytest.fixture
def own_redis(tmp_path):
    with RedisServer(tmp_path) as server:
        yield server


async def test_a_deadline_on_a_full_redis_keeps_no_finished_match_from_being_read(
    own_redis, launch, clock, wires
):
    group = Group(await launch({"redis": own_redis.url}), clock, wires)
    ada, bo = await group.gather("Bo")
    await ada.ok("join", match=group.lobby)
    await bo.ok("join", match=group.lobby)
    await ada.ok("end", match=group.lobby)
    await group.post(HOUR)
    finished = await group.play(ada)
    text = await record(ada, finished)
    running_attempt = await group.begin(bo)
    line = (await secret_line(group.server, running_attempt, 1))[1]
    await bo.play(running_attempt, line)
    with full(own_redis):
        clock.skip(HOUR)
        for code in (group.lobby, finished):
            for request in ("look", "watch"):
                assert (await ada.ok(request, match=code))["phase"] == "finished"
        assert await record(ada, finished) == text
        # What could not be stored is not shown.
        assert (await bo.ok("look", match=running_attempt))["phase"] == "racing"
    await eventually(group.revealed)
    assert len(await group.closings()) == 1
    assert [row["name"] for row in (await group.seen_by(ada))["rows"]] == ["Ada", "Bo"]


async def test_a_result_that_a_full_redis_holds_up_hides_no_other_attempt(
    own_redis, launch, clock, wires, monkeypatch
):
    async def put_off(self, races):
        return list(races)

    # Redis is to fill up between the end of an attempt and its report to the party.
    monkeypatch.setattr(DealFollower, "_follow_attempts", put_off)
    group = Group(await launch({"redis": own_redis.url}), clock, wires)
    ada, bo, _ = await group.gather("Bo", "Cy")
    await group.post()
    reported = await group.play(ada)
    text = await record(ada, reported)
    unreported = await group.play(bo)
    with full(own_redis):
        assert (await ada.ok("look", match=reported))["phase"] == "finished"
        assert await record(ada, reported) == text
        # Bo's result would unseal the deal for him, so he is told to ask again.
        await bo.refused("unavailable", "record", match=unreported)
    assert await record(bo, reported) == text
