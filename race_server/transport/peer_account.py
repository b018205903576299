"""Tells whether a connection on loopback was made by another user account of this computer.

Only Linux says who owns a socket without a search of every process. See sock_diag(7).
"""

import os
import socket
import struct
import sys
from typing import Any

_NETLINK_SOCK_DIAG, _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST = 4, 20, 1
_EVERY_STATE = _NO_COOKIE = 0xFFFFFFFF
_HEADER = struct.Struct("=IHHII")
_OFFSET_OF_UID = _HEADER.size + 64
_ROOT = 0
# A query that names no interface misses a socket that is bound to one. This finds both kinds.
_LOOPBACK_INTERFACE = 1


def is_another_users(peer: tuple[Any, ...] | None, own: tuple[Any, ...] | None) -> bool:
    """False if the system can't tell. Root, and whoever ran the server with sudo, count as us.

    `peer` and `own` are the two ends' addresses.
    """
    if sys.platform != "linux" or not (peer and own):
        return False
    try:
        owner = _owner(peer, own)
    except OSError:
        return False
    return owner not in (None, _ROOT, os.geteuid()) and str(owner) != os.environ.get("SUDO_UID")


def _owner(peer: tuple[Any, ...], own: tuple[Any, ...]) -> int | None:
    """None for a socket that this kernel does not have, such as that of a browser outside WSL."""
    assert sys.platform == "linux"
    family = socket.AF_INET6 if ":" in peer[0] else socket.AF_INET
    hosts = (socket.inet_pton(family, end[0]) for end in (peer, own))
    query = struct.pack("=BBxxI", family, socket.IPPROTO_TCP, _EVERY_STATE)
    query += struct.pack("!HH16s16s", peer[1], own[1], *hosts)
    query += struct.pack("=III", _LOOPBACK_INTERFACE, _NO_COOKIE, _NO_COOKIE)
    header = _HEADER.pack(_HEADER.size + len(query), _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, 0, 0)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
        kernel.send(header + query)
        # The kernel has answered by the time that `send` returns.
        answer = kernel.recv(4096, socket.MSG_DONTWAIT)
    if _HEADER.unpack_from(answer)[1] != _SOCK_DIAG_BY_FAMILY:
        return None
    return int(struct.unpack_from("=I", answer, _OFFSET_OF_UID)[0])
