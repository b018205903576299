from types import SimpleNamespace

from clients.cli.screens.party.invite import LinkWatch


def test_only_a_guest_without_a_connection_is_told_to_ask_for_the_link(monkeypatch):
    monkeypatch.setattr("clients.cli.screens.party.invite.LONG_OUTAGE_SECONDS", 0)
    client = SimpleNamespace(player="bo", state="connected")
    link = SimpleNamespace(server="https://one.example/")
    # Moves are waiting for the server's store.
    match = SimpleNamespace(client=client, link=link, owner="ada", live=False)
    watch = LinkWatch(match)
    assert not watch.has_dropped() and not watch.may_be_dead

    client.state = "reconnecting"
    assert [watch.has_dropped(), watch.has_dropped(), watch.may_be_dead] == [True, False, True]
    match.owner = "bo"
    assert not watch.may_be_dead

    link.server = "https://two.example/"
    assert [watch.has_moved(), watch.has_moved()] == [True, False]
