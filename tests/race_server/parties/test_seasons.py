"""A party's season, news and daily board, through the socket."""

import shutil

from clients.sdk import Client
from engine.race.settings import DAY
from race_server.admin.moderation import scrub
from race_server.admin.moderation.orders import Moderator
from race_server.parties.indexes import delete_unused_parties
from race_server.parties.party_log import PARTY_LOG
from race_server.parties.party_type import is_at_rest
from race_server.store.archive.archiver import move_to_archive
from race_server.store.raw_logs import read_whole
from tests.promises.formats import FOLDER, read
from tests.race_server.parties.test_deals import Group
from tests.support.club import Club, skip_to_noon
from tests.support.server import come_to_rest
from tests.support.wire import eventually


def points(state):
    return [(row.name, row.points) for row in state.season]


async def first_race(club, *clients):
    """They place in this order. Gives the first one's party."""
    code = await club.race(*clients)
    return await clients[0].parties.follow((await clients[0].look(code)).party)


async def test_a_new_season_is_offered_to_hosts_and_pushed_to_another_node(club):
    ada, bo = await club.players("Ada", "Bo")
    party = await first_race(club, ada, bo)
    bos = await bo.parties.follow(party.code)
    assert points(bos.state) == [("Ada", 2), ("Bo", 1)]
    assert "new_season" in party.state.may and "new_season" not in bos.state.may
    assert (await bo.parties.recent())[0].season_place == 2
    await party.new_season()
    await party.new_season()
    await bos.until(lambda: bos.state.current_season.number == 2)
    assert (bos.state.season, bos.state.past_seasons[0].champions[0].name) == ([], "Ada")
    await party.until(lambda: "new_season" not in party.state.may)


async def test_a_posted_deal_waits_on_the_home_page_and_counts_for_the_season(node, clock, wires):
    group = Group(node, clock, wires)
    ada, bo = await group.gather("Bo")
    await bo.ok("party", party=group.party, follow=False)
    await come_to_rest(node)
    clock.skip(1)
    await group.post()
    await group.play(ada, seconds=30)
    await ada.ok("party", party=group.party)
    (waiting,) = (await bo.ok("parties"))["parties"]
    assert waiting["deal_due_at"] > clock() and waiting["news"] == 2
    assert (await ada.ok("parties"))["parties"][0]["deal_due_at"] is None
    clock.skip(1)
    await bo.ok("party", party=group.party, follow=True)
    items = (await bo.ok("party_news", party=group.party))["items"]
    assert [x["sentence"]["text"] for x in items] == [
        "Ada played a posted deal.",
        "Ada posted a deal.",
    ]
    await group.play(bo, seconds=10)
    state = await bo.ok("party", party=group.party)
    assert [(x["name"], x["points"]) for x in state["season"]] == [("Bo", 2), ("Ada", 1)]
    assert state["table"] == [] and state["current_season"]["deals"] == 1


async def test_the_daily_is_ranked_among_members_and_leads_to_no_game(clock, tmp_path):
    skip_to_noon(clock)
    async with Club({"data": tmp_path}, clock) as club:
        await club.add_node()
        ada, bo, cy, stranger = await club.players("Ada", "Bo", "Cy", "Stranger")
        party = await first_race(club, ada, bo, cy)
        for client, seconds in ((stranger, 100), (bo, 200), (cy, None)):
            await club.daily(client, seconds)
        daily = await party.daily()
        assert [(x.place, x.name, x.match) for x in daily.rows] == [
            (1, "Bo", None),
            (2, "Cy", None),
        ]
        assert not daily.played
        await Moderator(club.store, clock).ban(bo.player)
        await club.servers[0].node.identities.refresh()
        assert [(x.place, x.name) for x in (await party.daily()).rows] == [(1, "Cy")]


async def test_totals_outlast_the_archive_and_retention_but_not_an_erasure(
    store_options, clock, tmp_path, monkeypatch
):
    async def at_once():
        pass

    monkeypatch.setattr(scrub, "let_nodes_settle", at_once)
    async with Club({**store_options, "archive": str(tmp_path / "archive")}, clock) as club:
        await club.add_node()
        store, server = club.store, club.servers[0]
        async with Client(server.url, name="Zebedee") as zed, Client(server.url, name="Bo") as bo:
            party = await first_race(club, zed, bo)
            await party.new_season()
            await club.play(await party.next_match(), bo, zed)
            await bo.request("chat", match=party.code, text="my number is 555-0100")
        code, log = party.code, PARTY_LOG.name(party.code)
        await eventually(lambda: is_at_rest(server.node.parties.open(code).state))
        await come_to_rest(server)
        await eventually(lambda: move_to_archive(store.live, store.files, log))
        clock.skip(2 * DAY)
        await delete_unused_parties(store, clock, DAY * 1000)
        assert b"555-0100" not in b"".join((await read_whole(store, log)).entries)
        reader = await club.player("Reader")
        assert points(await reader.parties.get(code)) == [("Bo", 2), ("Zebedee", 1)]
        assert (await reader.parties.get(code)).past_seasons[0].champions[0].player == zed.player

        await Moderator(store, clock).rename(bo.player, "Bob")
        await Moderator(store, clock).erase(zed.player)
        await server.node.identities.refresh()
        state = await reader.parties.get(code)
        assert "Zebedee" not in repr(state) and points(state) == [("Bob", 2)]
        assert state.past_seasons == []


async def test_a_party_of_format_2_has_its_races_as_a_first_season(launch, wires, clock, tmp_path):
    shutil.copy(FOLDER / "v2" / "skippy.db", tmp_path)
    archive = shutil.copytree(FOLDER / "v2" / "archive", tmp_path / "archive")
    expected = read(FOLDER / "v2" / "expected.json")
    clock.skip((expected["now"] - clock()) / 1000)
    reader = await wires(await launch({"data": tmp_path, "archive": str(archive)}))
    state = await reader.ok("party", party=expected["codes"]["party"])
    people = [row for row in state["table"] if row["kind"] == "person"]
    assert [x["player"] for x in state["season"]] == [x["player"] for x in people]
    assert len(people) > 1
    assert (state["current_season"]["number"], state["past_seasons"]) == (1, [])
