import pytest

from clients.sdk import Link, SkippyError
from clients.sdk.links import server_address, socket_url


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("http://10.0.0.5:8420/m/K7QM3X", ("http://10.0.0.5:8420/", "K7QM3X")),
        (
            " https://a.test/games/m/k7qm3x/?from=chat#x\n",
            ("https://a.test/games/", "K7QM3X"),
        ),
        ("HTTP://[::1]:9/C/K7QM3X", ("http://[::1]:9/", "K7QM3X", "challenge")),
        ("10.0.0.5:9/m/K7QM3X", ("http://10.0.0.5:9/", "K7QM3X")),
        ("(https://a.test/m/K7QM3X).", ("https://a.test/", "K7QM3X")),
        ("<https://a.test/c/K7QM3X/>,", ("https://a.test/", "K7QM3X", "challenge")),
        ("“k7qm3x”!", ("http://127.0.0.1:8420/", "K7QM3X")),
        ("k7qm3x", ("http://127.0.0.1:8420/", "K7QM3X")),
        ("a.test:9/s/K7QM3X", ("http://a.test:9/", "K7QM3X", "series")),
        ("a.test:9/Party/K7QM3X", ("http://a.test:9/", "K7QM3X", "party")),
        ("a.test:9/t/K7QM3X", ("http://a.test:9/", "K7QM3X", "tournament")),
    ],
)
def test_links_are_read_as_people_paste_them(text, link):
    assert Link.parse(text) == Link(*link)
    assert Link.parse(str(Link.parse(text))) == Link(*link)


def test_only_a_bare_code_takes_the_named_server():
    assert Link.parse("K7QM3X", "https://a.test").server == "https://a.test/"
    assert Link.parse("http://b.test/m/K7QM3X", "https://a.test").server == "http://b.test/"


@pytest.mark.parametrize(
    "text",
    [
        *("", "K7Q", "http://a.test/", "http://a.test/m/", "http://m/K7QM3X", "/m/K7QM3X"),
        *("ftp://a.test/m/K7QM3X", "http://a.test:port/m/K7QM3X", "http://a..test/m/K7QM3X"),
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(SkippyError):
        Link.parse(text)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("a.test", "ws://a.test:8420/ws"),
        ("http://a.test", "ws://a.test/ws"),
        ("https://a.test/games", "wss://a.test/games/ws"),
        ("wss://a.test/games/ws", "wss://a.test/games/ws"),
    ],
)
def test_the_socket_of_an_address(typed, url):
    assert socket_url(server_address(typed)) == url
