"""A shared server with no tunnel behind it: tests connect where the tunnel's program would."""

from types import SimpleNamespace


def share_command(url="https://one.example"):
    return f"sh -c 'echo {url}; exec sleep 300' {{port}}"


def tunnel_of(server):
    port = server.tunnel.end.port
    return SimpleNamespace(port=port, url=f"http://127.0.0.1:{port}/")
