"""Reading a tunnel's command and its output."""

import sys

from race_server.process.tunnel_output import TunnelOutput
from race_server.process.tunnel_program import split_command

URL = "https://a-b.trycloudflare.com/"
CREATED = "INF Requesting new quick Tunnel on trycloudflare.com...", f"INF |  {URL[:-1]}  |"
REGISTERED = "INF Registered tunnel connection connIndex=0 location=ams01 protocol=http2"
REFUSED = 'ERR Register tunnel error from server side error="Unauthorized: Tunnel not found"'


def after(*lines):
    output = TunnelOutput()
    for line in lines:
        output.read(f"2026-01-01T00:00:00Z {line}\n".encode())
    return output


def test_the_address_is_told_from_other_links_and_from_what_visitors_send():
    lines = b"""To manage domains go to https://admin.localhost.run/
        https://localhost.run/docs/
        failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": no such host
        \x1b[32ma1.lhr.life tunneled with tls termination, https://a1.lhr.life\x1b[0m\r
        ERR Request failed dest=/?next=https://visitor.test type=http
        b2.lhr.life tunneled with tls termination, https://b2.lhr.life"""
    output, urls = TunnelOutput(), []
    for line in lines.splitlines():
        output.read(line)
        urls.append(output.url)
    assert urls == [None] * 3 + ["https://a1.lhr.life/"] * 2 + ["https://b2.lhr.life/"]
    assert after("https://pc.tail1.ts.net/").url == "https://pc.tail1.ts.net/"


def test_cloudflareds_address_counts_only_while_a_connection_is_registered():
    lost = "INF Lost connection with the edge connIndex=0"
    assert after(*CREATED).url is None
    assert after(*CREATED, REGISTERED).url == URL
    assert after(*CREATED, "INF Connection 5c31-b31f registered connIndex=0").url == URL
    assert after(*CREATED, REGISTERED, lost).url is None
    assert after(*CREATED, REGISTERED, lost, REGISTERED).url == URL
    assert after(*CREATED, REGISTERED, REGISTERED.replace("=0", "=1"), lost).url == URL


def test_a_visitors_failed_request_is_neither_a_loss_nor_shown():
    failed = 'ERR Request failed error="Connection terminated" dest=https://x.test connIndex=0'
    output = after(*CREATED, REGISTERED, failed)
    assert (output.url, list(output.errors)) == (URL, [])


def test_a_refusal_ends_a_tunnel_unless_it_is_new():
    assert not after(*CREATED, REFUSED, REFUSED).expired
    assert after(*CREATED, *[REFUSED] * 5).expired
    assert after(*CREATED, REGISTERED, REFUSED).expired


def test_a_command_is_split_as_the_systems_shell_would(monkeypatch):
    assert split_command(r"my\ tunnel 'a b' #1") == ["my tunnel", "a b", "#1"]
    monkeypatch.setattr(sys, "platform", "win32")
    words = split_command(r""" "C:\Program Files\ssh.exe" -i C:\Users\O'Neil\key \\nas\x """)
    assert words == [r"C:\Program Files\ssh.exe", "-i", r"C:\Users\O'Neil\key", r"\\nas\x"]
