"""Redis as people run it. Each set-up is a context manager that gives a URL."""

import contextlib
import re
import subprocess
import tempfile

from tests.support.docs import page_with
from tests.support.needs import need
from tests.support.redis_server import HOST, RedisServer, free_port

PASSWORD = "hunter2"


@contextlib.contextmanager
def with_password(folder):
    with RedisServer(folder, password=PASSWORD) as server:
        yield server.url


def documented_user():
    """The config line for the user that the docs tell operators to create."""
    (rule,) = re.findall(r"^user skippy .*", page_with("\nuser skippy "), re.MULTILINE)
    return rule.replace("PASSWORD", PASSWORD)


def as_documented_user(url):
    return url.replace("//", f"//skippy:{PASSWORD}@")


@contextlib.contextmanager
def with_acl(folder):
    with RedisServer(folder, documented_user(), password="for-the-administrator") as server:
        yield as_documented_user(f"redis://{HOST}:{server.port}")


def self_signed(folder):
    """The files of a new certificate for the loopback address, and of its key."""
    certificate, key = folder / "tls.crt", folder / "tls.key"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    files = ["-addext", f"subjectAltName=IP:{HOST}", "-out", certificate, "-keyout", key]
    subprocess.run([need("openssl"), *request.split(), *files], check=True, capture_output=True)
    return certificate, key


@contextlib.contextmanager
def with_tls(folder):
    """Both sides show the same self-signed certificate."""
    (certificate, key), port = self_signed(folder), free_port()
    config = [f"tls-cert-file {certificate}", f"tls-ca-cert-file {certificate}"]
    with RedisServer(folder, f"tls-port {port}", f"tls-key-file {key}", *config):
        options = f"ssl_certfile={certificate}&ssl_keyfile={key}&ssl_ca_certs={certificate}"
        yield f"rediss://{HOST}:{port}?{options}"


@contextlib.contextmanager
def with_unix_socket(folder):
    # Not in `folder`, whose path may be longer than a socket's can be.
    with (
        tempfile.TemporaryDirectory() as short,
        RedisServer(folder, f"unixsocket {short}/redis.sock", password=PASSWORD),
    ):
        yield f"unix://:{PASSWORD}@{short}/redis.sock?db=2"


SETUPS = [with_password, with_acl, with_tls, with_unix_socket]
