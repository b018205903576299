"""Devices, recovery keys and names, across connections, nodes, a rebuild and a backup."""

import pytest

from clients.sdk import Refused
from race_server.admin.backup import back_up
from race_server.admin.rebuilding import rebuild
from race_server.admin.restoring import restore
from race_server.club.indexes import Indexes
from race_server.identity.identities import Identities, Identity
from tests.support.club import Club, on_each_store


async def link(device, to, label=""):
    code = (await to.club.link_code()).code
    await device.club.link_device(code, label)
    return code


async def own_device(client):
    return next(each.device for each in (await client.club.devices()).devices if each.current)


async def test_every_connection_follows_a_link_a_rename_and_the_way_back(club):
    ada, laptop, bo = await club.players("Ada", "Lap", "Bo")
    await club.race(laptop, bo)
    was, tab = laptop.player, await club.player("Lap", token=laptop.token)
    other_node = await club.player("Lap", token=laptop.token)
    seat = await tab.join(await bo.create())
    await club.daily(ada)

    first = await link(laptop, ada)
    assert laptop.player == ada.player
    for each in tab, other_node:
        await each.until(lambda each=each: (each.player, each.name) == (ada.player, "Ada"))
        assert (await each.club.daily()).played
    assert seat.closed

    await ada.club.rename("Countess")
    await other_node.until(lambda: other_node.name == "Countess")
    stale = await club.player("Ada", token=laptop.token)
    assert (await stale.join(await stale.create())).players[0].name == "Countess"

    await link(laptop, bo)
    with pytest.raises(Refused, match="used"):
        await laptop.club.link_device(first)
    assert laptop.player == bo.player
    assert [each.away for each in (await ada.club.devices()).devices] == [False, True]
    assert (await laptop.club.devices()).former_name == "Countess"

    # Ada shuts the door, so the way back leads past her.
    await ada.club.unlink(await own_device(laptop))
    await laptop.club.unlink(await own_device(laptop))
    assert (laptop.player, laptop.name, (await laptop.club.history()).total) == (was, "Lap", 1)
    with pytest.raises(Refused, match="only device"):
        await laptop.club.unlink(await own_device(laptop))
    with pytest.raises(Refused, match="only your own"):
        await laptop.request("unlink", device=bo.player, player=bo.player)


@on_each_store
async def test_a_recovery_key_replaces_a_lost_device_for_good(club, tmp_path):
    lost, new, bo = await club.players("Ada", "New", "Bo")
    await club.race(lost, bo)
    ada, replaced, key = lost.player, await lost.club.recovery_key(), await lost.club.recovery_key()
    code = (await lost.club.link_code()).code
    with pytest.raises(Refused, match="has been replaced"):
        await new.club.link_device(replaced)
    assert await new.club.link_device(f" {key.lower()}.\n", "Phone") == "Ada"
    devices = (await new.club.devices()).devices
    assert [(each.label, each.current) for each in devices] == [("", False), ("Phone", True)]

    await new.club.unlink(devices[0].device)
    await lost.until(lambda: lost.player != ada)
    with pytest.raises(Refused, match="wrong, used"):
        await lost.club.link_device(code)

    # A store from before this index was added has only the ledger.
    await club.store.delete_index((await Indexes.current(club.store)).identities)
    assert (await club.player("Ada", token=new.token)).player == ada
    await rebuild(club.store, lambda *_: None)
    await back_up(club.store, tmp_path / "backup.gz", lambda *_: None)
    logs = [await club.store.read(name) async for name in club.store.log_names()]
    stored = b"".join(entry for log in logs for entry in log.entries)
    for secret in key, key.replace("-", ""), lost.token, new.token:
        assert secret.encode() not in stored

    async with Club({"data": tmp_path / "first"}, club.clock) as first:
        await first.add_node()
        await restore(first.store, tmp_path / "backup.gz", lambda *_: None)
        # A node reads the secret as it starts.
        first.servers[:] = [await first.add_node()]
        for each in club, first:
            assert (await each.player("Ada", token=lost.token)).player == lost.player != ada
            assert (await each.player("Ada", token=new.token)).player == ada
            another = await each.player("Another")
            await another.club.link_device(key)
            assert another.player == ada


@pytest.mark.parametrize("token", ["t" * 201, 7])
async def test_a_bad_token_is_refused_in_plain_words(club, token):
    with pytest.raises(Refused, match=r"^that token is damaged: a token is text of up to 200"):
        await club.player("Ada", token=token)


async def test_after_a_rebuild_a_crowd_is_looked_up_in_batches(club, monkeypatch):
    class Connection:
        gone = False

        def identity_changed(self, before, after):
            told.append((before.name, after.name))

    ada, told, reads = await club.player("Ada"), [], []
    await ada.club.rename("Countess")
    identities = Identities(club.servers[0].node.runtime)
    for device in (*map(str, range(999)), ada.player):
        identities.follow(Connection(), Identity(device, device))
    read = club.store.get

    async def counted(index, members):
        reads.append(index)
        return await read(index, members)

    monkeypatch.setattr(club.store, "get", counted)
    await identities.refresh()
    assert told == [("", "Countess")]
    assert len(reads) < 200
