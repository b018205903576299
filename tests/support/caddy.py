"""A real Caddy on loopback, with its internal authority, which no trust store is told of."""

import contextlib
import os
import socket
import ssl
import subprocess

from tests.support.needs import need
from tests.support.redis_server import HOST, free_port, wait_until

_OPTIONS = """{{
    admin off
    default_bind {host}
    default_sni {host}
    http_port {http_port}
    auto_https disable_redirects
    local_certs
    skip_install_trust
    servers {{
        protocols h1 h2
    }}
}}
"""


def authority(folder):
    """The file of the root certificate of a Caddy that has run in this folder."""
    return folder / "caddy" / "pki" / "authorities" / "local" / "root.crt"


@contextlib.contextmanager
def caddy(folder, sites, port, **variables):
    """Serve a Caddyfile's `sites`, and wait until there is a certificate on `port`."""
    config = folder / "Caddyfile"
    config.write_text(_OPTIONS.format(host=HOST, http_port=free_port()) + sites)
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    command, log = [need("caddy"), "run", "--config", config], folder / "caddy.log"

    def has_certificate():
        assert process.poll() is None, log.read_text()
        with contextlib.suppress(OSError), socket.create_connection((HOST, port)) as plain:
            trust = ssl.create_default_context(cafile=authority(folder))
            with trust.wrap_socket(plain, server_hostname=HOST):
                return True

    with (
        log.open("w") as output,
        subprocess.Popen(
            command, env=os.environ | homes | variables, stdout=output, stderr=output
        ) as process,
    ):
        try:
            wait_until(has_certificate, "Caddy")
            yield
        finally:
            process.kill()
