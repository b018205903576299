"""A stand-in for a cloudflared quick tunnel: the same log, and a real TLS proxy on loopback.

Each run has a new address. To try sharing by hand, with 200 ms added to each round trip:

    skippy serve --share-command 'python -m tests.support.cloudflared --delay 200
        --folder /tmp/tunnel --url http://127.0.0.1:{port}'

A browser must be told to accept the certificate, and the terminal needs the `SSL_CERT_FILE` that is
written to `ssl_cert_file` in the folder.

It behaves as cloudflared's source does in what matters to `--share`:

- It reads `--config`, or else `config.yml` or `config.yaml` in `~/.cloudflared`. A `service:` there
  beats `--url`, and a `tunnel:` there, or `TUNNEL_NAME`, means that no quick tunnel is opened.
- `TUNNEL_LOGLEVEL` can silence it, and `TUNNEL_TRANSPORT_PROTOCOL` stands for `--protocol`.
- It prints its address first, and then connects: over UDP, unless the protocol is `http2`.
- It retries for ever, also when Cloudflare has deleted the tunnel.

`set_network` says what its network lets through, and can change that while it runs.
"""

import argparse
import asyncio
import contextlib
import os
import re
import shlex
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.caddy import authority, caddy
from tests.support.redis_server import HOST, free_port

# As Cloudflare does, it adds the visitor to any X-Forwarded-For that they sent.
_SITE = """https://{host}:{port} {{
    reverse_proxy {host}:{origin} {{
        trusted_proxies 127.0.0.0/8
        header_up Cf-Connecting-Ip {{remote_host}}
    }}
}}
"""
_NOTICE = (
    "Thank you for trying Cloudflare Tunnel. Its terms (https://www.cloudflare.com/website-terms/) "
    "apply. For production, see: https://developers.cloudflare.com/cloudflare-one/connections/connect-apps"
)
_CREATED = (
    "Your quick Tunnel has been created! Visit it at (it may take some time to be reachable):"
)


def install(folder):
    """Write a `cloudflared` to `folder`. Gives the variables to use and trust it with."""
    module = [sys.executable, "-m", "tests.support.cloudflared", "--folder", str(folder)]
    root = shlex.quote(str(Path(__file__).parents[2]))
    program = folder / "cloudflared"
    program.write_text(f'#!/bin/sh\ncd {root} && exec {shlex.join(module)} "$@"\n')
    program.chmod(0o755)
    path = f"{folder}{os.pathsep}{os.environ['PATH']}"
    return {"PATH": path, "SSL_CERT_FILE": str(authority(folder))}


def pid_in(folder):
    return int((folder / "pid").read_text())


def set_network(folder, state):
    """`open`, `no udp` or `down`. With `expired`, Cloudflare forgets the running tunnel."""
    (folder / "network.new").write_text(state)
    (folder / "network.new").replace(folder / "network")


def _network(folder):
    return (folder / "network").read_text() if (folder / "network").exists() else "open"


def _log(*lines, level="INF"):
    if level == "ERR" or os.environ.get("TUNNEL_LOGLEVEL", "info") in ("debug", "info"):
        for line in lines:
            print(time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), level, line, file=sys.stderr)


def _origin(options):
    """The port that visitors are sent to."""
    usual = (Path.home() / ".cloudflared" / name for name in ("config.yml", "config.yaml"))
    path = options.config or next(filter(Path.exists, usual), None)
    settings = path.read_text() if path else ""
    if path and not re.sub("#.*", "", settings).strip():
        _log(f"Configuration file {path} was empty", level="ERR")
    if os.environ.get("TUNNEL_NAME") or re.search("^tunnel:", settings, re.MULTILINE):
        sys.exit("a named tunnel is configured, so no quick tunnel is opened")
    rule = re.search(r"service: *(\S+)", settings)
    return urlsplit(rule[1] if rule else options.url).port


def _obstacle(folder, protocol):
    """The error that an attempt to connect would log now, if any."""
    network = _network(folder)
    if network == "expired":
        return 'Register tunnel error from server side error="Unauthorized: Tunnel not found"'
    if network != "open" and protocol != "http2":
        return 'Failed to dial a quic connection error="timeout: no recent network activity"'
    if network == "down":
        return 'Unable to establish connection with Cloudflare edge error="dial tcp: i/o timeout"'
    return None


async def _stay_connected(folder, protocol, connected):
    while True:
        if error := _obstacle(folder, protocol):
            if connected.is_set():
                connected.clear()
                _log("Lost connection with the edge connIndex=0")
            _log(f"{error} connIndex=0 event=0", level="ERR")
            _log("Retrying connection in up to 1s connIndex=0 event=0")
        elif not connected.is_set():
            connected.set()
            _log(f"Registered tunnel connection connIndex=0 event=0 protocol={protocol}")
        await asyncio.sleep(0.1)


async def _pass_on(reader, writer, seconds):
    """Each piece is `seconds` late, and holds up none of those behind it."""
    pieces = asyncio.Queue()

    async def deliver():
        while True:
            due, data = await pieces.get()
            await asyncio.sleep(due - time.monotonic())
            if not data:
                return writer.close()
            writer.write(data)

    delivering = asyncio.create_task(deliver())
    with contextlib.suppress(OSError):
        while data := await reader.read(65536):
            pieces.put_nowait((time.monotonic() + seconds, data))
    pieces.put_nowait((0, b""))
    await delivering


async def _run(origin, folder, delay, protocol):
    connected = asyncio.Event()

    async def relay(from_visitor, to_visitor):
        if not connected.is_set():
            return to_visitor.close()
        from_server, to_server = await asyncio.open_connection(HOST, origin)
        ways = (from_visitor, to_server), (from_server, to_visitor)
        return await asyncio.gather(*(_pass_on(*way, delay / 2000) for way in ways))

    _log(_NOTICE, "Requesting new quick Tunnel on trycloudflare.com...")
    folder.mkdir(exist_ok=True)
    if _network(folder) == "expired":
        set_network(folder, "open")
    (folder / "pid").write_text(str(os.getpid()))
    (folder / "ssl_cert_file").write_text(str(authority(folder)))
    far, port = await asyncio.start_server(relay, HOST, 0), free_port()
    site = _SITE.format(host=HOST, port=port, origin=far.sockets[0].getsockname()[1])
    with caddy(folder, site, port):
        border, url = f"+{'-' * (len(_CREATED) + 4)}+", f"https://{HOST}:{port}"
        _log(border, f"|  {_CREATED}  |", f"|  {url:{len(_CREATED)}}  |", border)
        await _stay_connected(folder, protocol, connected)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", required=True, help="the server, on loopback")
    parser.add_argument("--folder", type=Path, required=True, help="for Caddy's files")
    parser.add_argument("--delay", type=float, default=0, help="milliseconds a round trip")
    parser.add_argument("--config", type=Path)
    parser.add_argument("--protocol", default=os.environ.get("TUNNEL_TRANSPORT_PROTOCOL", "quic"))
    options, _ = parser.parse_known_args()
    asyncio.run(_run(_origin(options), options.folder, options.delay, options.protocol))
