"""An operator's commands beside two live nodes, and a player who erases themselves."""

import asyncio
import contextlib
import gzip
import json

import msgspec
import pytest
import redis

from clients.sdk import Refused
from engine.race import Origin, Settings, verify_record
from engine.race.events import Created, Joined
from engine.refusal import Refusal
from race_server.admin.moderation import scrub, scrubber
from race_server.admin.moderation.orders import Moderator
from race_server.admin.moderation.overview import orders_given
from race_server.admin.moderation.survey import Survey
from race_server.admin.salvage import Losses
from race_server.club.entries import Moderated, Placing, Result
from race_server.identity import missed_erasures
from race_server.matches.initial_events import ghost_id
from race_server.matches.match_log import MATCH_LOG
from race_server.parties.party_log import PARTY_LOG, save_snapshot
from race_server.runtime.follower import Follower
from race_server.store import StoreError
from race_server.store.archive.archiver import move_to_archive
from race_server.store.archive.store import is_archived
from race_server.webhooks.events import of_match
from race_server.webhooks.outbox import Outbox
from tests.conformance import SEED, WIN
from tests.support.club import Club, finish
from tests.support.command import complaint, skippy
from tests.support.racing import play_line
from tests.support.wire import eventually, lobby, race, record, row

NAME, OTHER_NAME, LINE = "Zebedee", "Zebulon", "my number is 555-0100"
SECRETS = [text.encode() for text in (NAME, OTHER_NAME, LINE)]


class Site(Club):
    """Two nodes with an archive, and their operator."""

    def __init__(self, options, clock, folder):
        super().__init__({**options, "archive": str(folder / "archive")}, clock)
        self.folder = folder

    async def run(self, *arguments, archive=True):
        flags = {"redis-prefix" if k == "prefix" else k: v for k, v in self.options.items()}
        flags = [f"--{k}={v}" for k, v in flags.items() if archive or k != "archive"]
        return await asyncio.to_thread(skippy, *arguments, *flags)

    async def admin(self, *arguments):
        result = await self.run("admin", *arguments)
        assert result.status == 0, result
        return result.out

    async def archive(self, log):
        await eventually(lambda: move_to_archive(self.store.live, self.store.files, log))

    async def stored_bytes(self):
        """Every byte of the store, the archive and a new backup, by where it is."""
        assert (await self.run("backup", self.folder / "backup.gz")).status == 0
        files = {path: path.read_bytes() for path in self.folder.rglob("*.gz")}
        found = {str(path): gzip.decompress(content) for path, content in files.items()}
        if data := self.options.get("data"):
            # In another process: closing the file here would drop this one's locks on it.
            cat = await asyncio.create_subprocess_exec("cat", *data.iterdir(), stdout=-1)
            return found | {"sqlite": (await cat.communicate())[0]}
        with redis.Redis.from_url(self.options["redis"]) as client:
            readers = {
                b"stream": client.xrange,
                b"hash": client.hgetall,
                b"string": client.get,
                b"zset": lambda key: client.zrange(key, 0, -1),
                b"list": lambda key: client.lrange(key, 0, -1),
                b"none": bytes,
            }
            for key in client.keys(f"{self.options['prefix']}:*"):
                found[key.decode()] = key + repr(readers[client.type(key)](key)).encode()
        return found

    async def leaks(self, secrets=SECRETS):
        stored = await self.stored_bytes()
        return {(where, x) for where, content in stored.items() for x in secrets if x in content}


@pytest.fixture
async def site(store_options, clock, tmp_path, monkeypatch):
    loop = asyncio.get_running_loop()

    async def settle():
        """Has each node do now what it would within the second that a scrub waits."""
        for node in (server.node for server in site.servers):
            await node.identities.refresh()
            for kind in (node.matches, node.parties, node.tournaments):
                for aggregate in list(kind):
                    with contextlib.suppress(Refusal):
                        await kind.find(aggregate.code)
            await node.public_races.publish()

    async def let_nodes_settle():
        """A command runs on a thread and an event loop of its own."""
        await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(settle(), loop))

    monkeypatch.setattr(scrub, "let_nodes_settle", let_nodes_settle)
    # Or a node would finish a command that has failed before the test has looked at it.
    monkeypatch.setattr(scrubber, "_CLAIM_LASTS", 3_600_000)
    async with Site(store_options, clock, tmp_path) as site:
        await site.add_node()
        await site.add_node()
        yield site


async def ratings(client):
    return {row.player: row.rating for row in (await client.club.leaderboard()).rows}


async def test_erasing_leaves_no_byte_and_changes_no_result(site, wires):
    zeb, bo, cy, phone = await site.players(NAME, "Bo", "Cy", NAME)
    erased, wire = zeb.player, await wires(site.servers[0], "Bo", token=bo.token)
    await phone.club.link_device((await zeb.club.link_code()).code, f"{NAME}'s phone")
    key = await zeb.club.recovery_key()
    await zeb.club.link_code()
    first = await zeb.create(countdown=0, title=f"{NAME}'s evening", rounds=2)
    await zeb.join(first)
    await zeb.club.rename(OTHER_NAME)
    await (await zeb.join(first)).say(LINE)
    await site.play(first, zeb, bo, cy)
    await site.daily(zeb)
    await site.settle(cy, zeb, bo)
    quick = (await zeb.club.quick()).match
    await (await zeb.join(quick)).say(LINE)
    ghosts = await site.race(bo, cy, ghosts=first)
    # Only the ghost of the ghost is in this one, and in its party.
    ghosts_of_ghosts = await site.race(cy, bo, ghosts=ghosts)
    unstarted = await bo.create(ghosts=ghosts_of_ghosts)
    steps = [[1000, str(WIN[0])]]
    await zeb.request("keep", seed=SEED, runs=[{"name": NAME, "steps": steps}])
    cup = await zeb.request("create_tournament", title=f"{NAME} cup", heat_size=2, advance=1)
    await zeb.request("enter", tournament=cup["tournament"])
    party = (await wire.ok("look", match=first))["party"]
    await site.archive(f"match:{first}")
    await site.archive(f"party:{party}")
    await wire.ok("chat", match=first, text="still here")
    await save_snapshot(site.store, *await PARTY_LOG.load(site.store, party))
    outbox = Outbox(site.store, site.clock, "webhook")
    waiting = of_match(await site.servers[0].node.matches.find(first))
    await outbox.add([msgspec.structs.replace(x, at=site.clock()) for x in waiting])
    assert await site.store.count("webhook-waiting") == 1
    assert OTHER_NAME in str(await wire.ok("review", match=ghosts))
    before = await ratings(bo)
    standings = verify_record(await record(wire, first))[0].info.finish.standings
    assert {secret for _, secret in await site.leaks()} == set(SECRETS)

    assert "--yes" in complaint(await site.run("admin", "erase", erased), 2)
    failure = await site.run("admin", "erase", erased, "--yes", archive=False)
    assert "--archive" in complaint(failure) and "under way" in await site.admin("log")
    await site.admin("erase", erased, "--yes")

    assert await site.leaks() == set() and "under way" not in await site.admin("log")
    assert await is_archived(site.store, f"match:{first}")
    del before[erased]
    for rebuilt in False, True:
        assert not rebuilt or (await site.run("rebuild")).status == 0
        assert await ratings(bo) == before
        pages = [await wire.ok("look", match=x) for x in (first, ghosts, unstarted, quick)]
        pages += [await wire.ok(kind) for kind in ("daily", "history", "profile", "parties")]
        pages += [await wire.ok(kind, match=first) for kind in ("challenge", "review")]
        pages += [await wire.ok("party", party=party), await wire.ok("review", match=ghosts)]
        assert "Zeb" not in str(pages) and LINE not in str(pages) and "still here" in str(pages)
        await wire.refused("not_found", "profile", player=erased)
    for code in ghosts, ghosts_of_ghosts, first:
        finished = verify_record(await record(wire, code))[0].info.finish
    assert [x._replace(name="") for x in finished.standings] == [
        x._replace(name="") for x in standings
    ]
    assert [x.name for x in finished.standings] == [f"Erased {erased[:4]}", "Bo", "Cy"]
    with pytest.raises(Refused):
        await cy.club.link_device(key)
    back = await wires(site.servers[1], NAME, token=zeb.token)
    assert back.player != erased and (await back.ok("profile"))["name"] == "Player"
    # A rename that was still running must not bring a name back.
    await scrub.Scrub(site.store, [Moderated(0, "rename", erased, NAME)], lambda *_: None).run()
    assert await site.leaks() == set()


async def test_players_erase_themselves_in_a_race_that_goes_on(site, wires, monkeypatch):
    zeb, bo = await wires(site.servers[0], NAME), await site.player("Bo")
    code = await lobby(zeb)
    await zeb.ok("chat", match=code, text=LINE)
    seat = await bo.join(code)
    await zeb.ok("start", match=code)
    await seat.until(lambda: seat.dealt)
    await zeb.refused("forbidden", "erase", player=bo.player)
    crashes, draws, rewrite = [], [], scrub.rewrite_log

    async def amid_moves_and_crashing_once(store, log, *more, **options):
        if not log.startswith("match:"):
            return await rewrite(store, log, *more, **options)
        if not crashes:
            crashes.append(log)
            raise StoreError("the store is away")
        # Without a rest, a node that has yet to hear of this scrub's end would begin another.
        monkeypatch.setattr(scrubber, "_LEAST_REST", 3_600_000)
        draws.extend(some := ["s-w"] * 3)
        changed, _ = await asyncio.gather(
            rewrite(store, log, *more, **options), play_line(seat, some)
        )
        return changed

    monkeypatch.setattr(scrub, "rewrite_log", amid_moves_and_crashing_once)
    monkeypatch.setattr(scrubber, "_LEAST_REST", 0)
    monkeypatch.setattr(scrubber, "_REST_FACTOR", 0)
    heir = await zeb.ok("erase", player=zeb.player)
    assert heir["player"] != zeb.player
    assert (await zeb.ok("erase", player=zeb.player))["player"] == heir["player"]

    async def scrubbed():
        orders = await orders_given(site.store, Losses())
        return [(x.by, done) for x, done in orders] == [("player", True)]

    await eventually(scrubbed)
    await finish([seat])
    finished, _ = verify_record(await record(zeb, code))
    assert crashes and finished.seat_of(bo.player).run.moves == len(draws) > 0
    assert await site.leaks() == set()


@pytest.mark.parametrize("hears", ["before the request", "after it"])
async def test_a_node_that_was_cut_off_leaves_no_erased_name(site, wires, monkeypatch, hears):
    node, zeb = site.servers[0].node, await wires(site.servers[0], NAME)
    follow = node.identities._follow_ledger
    # Nodes would rest for half a minute between two scrubs.
    monkeypatch.setattr(scrubber, "_LEAST_REST", 0)
    monkeypatch.setattr(scrubber, "_REST_FACTOR", 0)

    async def cut_off():
        raise StoreError("the store is away")

    # A request waits only half a second for a late node to catch up.
    follower = node.identities._ledger_follower
    monkeypatch.setattr(follower, "catch_up", lambda seconds=None: Follower.catch_up(follower))
    await node.identities.refresh()
    monkeypatch.setattr(node.identities, "_follow_ledger", cut_off)
    await site.admin("erase", zeb.player, "--yes")
    monkeypatch.setattr(missed_erasures, "uptime", lambda: 60_000)
    if hears == "before the request":
        monkeypatch.setattr(node.identities, "_follow_ledger", follow)
    seat = row(await zeb.ok("join", match=await lobby(zeb)), zeb)
    assert seat["name"] == (NAME if hears == "after it" else None)
    monkeypatch.setattr(node.identities, "_follow_ledger", follow)

    async def scrubbed_again():
        orders = await orders_given(site.store, Losses())
        return {(x.by, done) for x, done in orders} == {("operator", True), ("server", True)}

    await eventually(scrubbed_again)
    assert await site.leaks() == set()


async def test_an_operator_ends_voids_renames_and_bans(site, wires):
    zeb, bo, phone = await site.players(NAME, "Bo", "Phone")
    await phone.club.link_device((await zeb.club.link_code()).code)
    wire = await wires(site.servers[0], "Bo", token=bo.token)
    honest = await site.ranked_race(bo, zeb)
    before = (await bo.club.profile()).rating
    cheated = await site.ranked_race(zeb, bo, rounds=3)
    party = (await wire.ok("look", match=cheated))["party"]
    attempt = await site.race(zeb, ghosts=honest)
    daily = (await site.daily(zeb)).code
    await site.daily(zeb)
    assert (await bo.club.profile()).rating < before and (await bo.club.daily()).total == 1
    for code in cheated, daily, attempt:
        await site.admin("void", code)
    assert zeb.player in await site.admin("players", NAME.lower())
    await site.admin("rename", zeb.player, "Polite")
    await site.admin("ban", zeb.player)
    for rebuilt in False, True:
        assert not rebuilt or (await site.run("rebuild")).status == 0
        assert (await bo.club.profile()).rating == before and (await bo.club.daily()).total == 0
        assert not (await bo.club.result(cheated)).rated
        assert (await bo.club.challenge(cheated)).rows == (await bo.club.series(party)).table == []
        assert (await wire.ok("party", party=party))["table"] == []
        (past,) = (await bo.club.history()).matches
        assert (past.match, past.against) == (honest, ["Polite"])
        again = await wires(site.servers[rebuilt], NAME, token=phone.token)
        assert (await again.ok("profile"))["name"] == "Polite"
        await again.refused("forbidden", "create")
    assert await site.leaks() == set()
    verify_record(await record(wire, honest))

    await site.admin("unban", zeb.player)
    await site.servers[1].node.identities.refresh()
    code = await race(wire, again)
    (listed,) = json.loads(await site.admin("matches", "--json"))
    assert (listed["match"], listed["phase"], listed["total"]) == (code, "racing", 2)
    assert "end it first" in complaint(await site.run("admin", "void", code))
    await Moderator(site.store, site.clock).ban(zeb.player)
    await site.servers[1].node.identities.refresh()
    for kind in "quick", "link_code":
        await again.refused("forbidden", kind)
    await again.refused("forbidden", "join", match=code)
    await again.refused("forbidden", "chat", match=code, text="hello")
    await again.ok("erase", player=zeb.player)
    await again.refused("forbidden", "create")
    await site.admin("end", code)
    ended = await wire.push("finished", lambda push: push["match"] == code)
    assert {x["ended"] for x in ended["standings"]} == {"stopped", "resigned"}
    verify_record(await record(wire, code))
    assert "over already" in await site.admin("end", code)
    assert "No match" in await site.admin("matches")
    assert "no match" in complaint(await site.run("admin", "end", "K7QM3X"))
    assert "not a player's id" in complaint(await site.run("admin", "ban", NAME))
    assert (await site.admin("log")).count("operator") == 8


def test_only_a_players_own_ghosts_are_traced_even_past_a_deleted_match():
    def log(code, source, *people):
        origin = Origin("ghost", source) if source else Origin()
        created = Created(0, code, "host", SEED, Settings(), origin, True, None, None, 2)
        kind = "ghost" if source else "person"
        joined = (Joined(0, n, who, NAME, kind, None, None) for n, who in enumerate(people))
        return f"match:{code}", list(map(MATCH_LOG.encode, (created, *joined)))

    def result(code, who):
        placing = Placing(who, NAME, "person", False, False, "resigned", 2, 1, None, 0, False)
        return Result(code, 0, 0, "race", None, 104, False, True, (placing,))

    survey = Survey(["zeb"], [])
    survey.read_log(*log("GHOSTS", "BOTH", ghost_id("BOTH", 0), ghost_id("BOTH", 1)))
    survey.read_log(*log("BOTH", None, "namesake", "zeb"))
    survey.read_log(*log("ORPHAN", "GONE", "ghost-of-zeb"))
    survey.read_log(*log("OTHER", "ALSO-GONE", "ghost-of-namesake"))
    survey.read_ledger([result("GONE", "zeb"), result("ALSO-GONE", "namesake")])
    survey.trace_ghosts()
    assert survey.logs == {"match:BOTH", "match:GHOSTS", "match:ORPHAN"}
    assert ghost_id("BOTH", 1) in survey.owners and ghost_id("BOTH", 0) not in survey.owners
