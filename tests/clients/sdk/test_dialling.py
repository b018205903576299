"""Which certificates the SDK trusts."""

import ssl

from clients.sdk.dialling import _tls_context


def test_there_are_trusted_roots_where_python_finds_none(monkeypatch):
    monkeypatch.setattr(ssl.SSLContext, "load_default_certs", lambda *_: None)
    assert _tls_context.__wrapped__(None).cert_store_stats()["x509_ca"] > 100
    assert _tls_context.__wrapped__("own.pem").cert_store_stats()["x509_ca"] == 0
