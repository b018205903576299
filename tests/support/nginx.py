"""A real nginx on one of the files in `deploy/`, with its addresses changed to the test's."""

import contextlib
import socket
import subprocess
from types import SimpleNamespace

from tests.support.needs import need
from tests.support.redis_server import HOST, free_port, wait_until
from tests.support.server import ROOT

# Debian's own folders are only for root.
_FOLDERS = "".join(
    f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
)


@contextlib.contextmanager
def nginx(folder, name, port, replacements):
    config = (ROOT / "deploy" / name).read_text()
    for old, new in replacements.items():
        assert old in config
        config = config.replace(old, str(new))
    if "http {" not in config:
        config = f"events {{}} http {{ access_log off;\n{config}}}"
    (folder / "nginx.conf").write_text(config.replace("http {", f"http {{ {_FOLDERS}"))
    alone = "daemon off; master_process off; pid nginx.pid; error_log stderr;"
    command = [need("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr", "-g", alone]

    def listens():
        assert process.poll() is None, "nginx stopped"
        with contextlib.suppress(OSError), socket.create_connection((HOST, port)):
            return True

    with subprocess.Popen(command) as process:
        try:
            wait_until(listens, "nginx")
            yield
        finally:
            process.kill()


@contextlib.contextmanager
def balancer(folder, one, other):
    """`deploy/nginx.conf` in front of two servers."""
    port = free_port()
    addresses = {"node-1:8420": f"{HOST}:{one.port}", "node-2:8420": f"{HOST}:{other.port}"}
    with nginx(folder, "nginx.conf", port, {"listen 8080": f"listen {HOST}:{port}", **addresses}):
        yield SimpleNamespace(port=port, url=f"http://{HOST}:{port}/")
