import subprocess
import sys

import certifi
import pytest

from race_server.store import StoreError
from race_server.store.redis.url import parse_url


@pytest.mark.parametrize(
    ("text", "addresses", "login"),
    [
        ("redis://", ["localhost:6379"], (None, None, 0)),
        (" REDIS://db/3\n", ["db:6379"], (None, None, 3)),
        ("redis://me:p%40%2F,@[::1]:7000?db=2", ["[::1]:7000"], ("me", "p@/,", 2)),
        ("redis://a:1,b?password=p", ["a:1", "b:6379"], (None, "p", 0)),
        ("unix:///run/a%20b.sock?db=1", ["/run/a b.sock"], (None, None, 1)),
        ("redis+sentinel://:p@a,b:2/races/4", ["a:26379", "b:2"], (None, "p", 4)),
    ],
)
def test_url_forms(text, addresses, login):
    url = parse_url(text)
    assert list(map(str, url.addresses)) == addresses
    assert (url.login.username, url.login.password, url.login.db) == login


def test_tls_has_trusted_roots_unless_others_are_named(monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    assert parse_url("rediss://a").login.tls["ssl_ca_certs"] == certifi.where()
    assert parse_url(f"rediss://a?ssl_ca_certs={__file__}").login.tls["ssl_ca_certs"] == __file__
    monkeypatch.setenv("SSL_CERT_FILE", __file__)
    assert "ssl_ca_certs" not in parse_url("rediss://a").login.tls


def test_sentinels_have_their_own_password_and_share_tls():
    url = parse_url("rediss+sentinel://:first@a/races?sentinel_password=second&ssl_cert_reqs=none")
    assert (url.service, url.login.password, url.sentinel_login.password) == (
        "races",
        "first",
        "second",
    )
    assert url.sentinel_login.tls == url.login.tls and url.login.tls["ssl_cert_reqs"] == "none"
    assert "first" not in repr(url)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must start with"),
        ("localhost:6379", "must start with"),
        ("http://:secret@host", "must start with"),
        ("redis://user:secret", "port must be"),
        ("redis://:secret@host:99999", "port must be"),
        ("redis://:secret@[::1", "host cannot be read"),
        ("redis://:secret@a..b", "host cannot be read"),
        ("redis://:secret/x@host", "%2F"),
        ("redis://:1#secret@host", "%23"),
        ("redis://:1?secret@host", "options"),
        ("redis://host/secret", "database must be"),
        ("redis://host?retry_on_timeout=true", "options"),
        ("redis://host?ssl_ca_certs=ca.pem", "need rediss://"),
        ("rediss://host?ssl_cert_reqs=secret", "ssl_cert_reqs"),
        ("redis+sentinel://:secret@host", "name the service"),
        ("unix://run/redis.sock", "whole path"),
    ],
)
def test_a_bad_url_is_explained_without_repeating_it(text, message):
    with pytest.raises(StoreError, match=message) as raised:
        parse_url(text)
    assert "secret" not in str(raised.value)


def test_redis_py_is_loaded_only_for_redis():
    code = "import sys, race_server.store.sqlite.store; sys.exit('redis' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
