"""The listening socket, and the addresses at which people can reach it."""

import contextlib
import errno
import os
import socket
import sys
from ipaddress import ip_address

from race_server.process.config import StartError

BACKLOG = 4096
# Reserved for documentation. Nothing is sent there: connecting a UDP socket only picks a route.
_ELSEWHERE = ("192.0.2.1", 9)


def listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        family, _, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(address, family=family, backlog=BACKLOG, dualstack_ipv6=both)
    except (socket.gaierror, UnicodeError):
        raise StartError(f"{host!r} is no address of this machine: check --host") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StartError(f"port {port} is in use: choose another with --port") from None
        # Windows has error numbers of its own for sockets, which `strerror` does not know.
        reason = os.strerror(error.errno) if error.errno and sys.platform != "win32" else error
        raise StartError(f"can't listen on {host}, port {port}: {reason}") from None


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return _url("127.0.0.1" if ip_address(host).is_unspecified else host, port)


def hears_loopback(listener: socket.socket) -> bool:
    host = ip_address(listener.getsockname()[0])
    return host.is_loopback or host.is_unspecified


def is_in_container() -> bool:
    """Whether this is the Docker image, which can't know the address or port that it is given."""
    return "RUNNING_IN_CONTAINER" in os.environ


def lan_url(listener: socket.socket) -> str | None:
    """The URL for friends on the network, if the server listens on every address."""
    host, port = listener.getsockname()[:2]
    if is_in_container() or not ip_address(host).is_unspecified:
        return None
    with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_ELSEWHERE)
        return _url(probe.getsockname()[0], port)
    return _url(socket.gethostname(), port)


def allow_many_files() -> None:
    """Raise the limit on open files: the usual 1,024 is far below the limit on connections."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports no hard limit, and then refuses more than 10,240 on many machines.
        wanted = 10_240 if hard == resource.RLIM_INFINITY else hard
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _url(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"
