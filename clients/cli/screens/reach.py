"""Tells from a link who can open it."""

from ipaddress import ip_address
from typing import Literal
from urllib.parse import urlsplit

Reach = Literal["computer", "network", "anyone"]

_PRIVATE_NAMES = (".local", ".lan", ".internal", ".home.arpa")


def reach_of(url: str) -> Reach:
    host = urlsplit(url).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        if host.rpartition(".")[2] == "localhost":
            return "computer"
        return "anyone" if "." in host and not host.endswith(_PRIVATE_NAMES) else "network"
    if address.is_loopback or address.is_unspecified:
        return "computer"
    return "anyone" if address.is_global else "network"
