"""Connecting as a profile, with the right token for the server, and words about its devices."""

import platform
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime

from clients.cli.profile.identity import choose_token, load_identity, token_for
from clients.sdk import Client, Refused, SkippyError
from clients.sdk.dialling import is_loopback
from clients.sdk.links import server_address
from race_server.protocol.identity import Device, DeviceList, player_id

# Puts a question to the player. Where there is nobody to ask, there is no such function.
Confirm = Callable[[str], Awaitable[bool]]

DEVICE_LABEL = f"Terminal, {platform.system()}"
KEY_ADVICE = (
    "Keep it somewhere safe: it is shown only now, and whoever has it can play as you. "
    "To use it, run skippy link KEY, or enter it on a profile page. Any older key stops working."
)


@asynccontextmanager
async def signed_in(
    server: str, profile: str | None, confirm: Confirm | None, timeout: float = 30
) -> AsyncIterator[Client]:
    """A client that is this profile's player. A name that the server gives it is remembered."""
    server, name = server_address(server), load_identity(profile).name
    token = token_for(server, profile) or await _settle_token(server, profile, confirm, timeout)
    async with Client(server, name=name, token=token, timeout=timeout) as client:
        if client.name != name:
            name = load_identity(profile, client.name).name
        try:
            yield client
        finally:
            if client.name != name:
                load_identity(profile, client.name)


async def _settle_token(
    server: str, profile: str | None, confirm: Confirm | None, timeout: float
) -> str:
    """For a profile from before each server had its own token. Only its public id is sent."""
    async with Client(server, timeout=timeout) as stranger:
        try:
            known = await stranger.club.profile(player_id(load_identity(profile).token))
        except Refused:
            known = None
    if known and is_loopback(server):
        return choose_token(server, profile, old=True)
    if confirm is None and known:
        # Any server can say so, and the old token would let it be this player on all the others.
        raise SkippyError(
            f"{server} says that it knows you. Run this once in a terminal, to say whether it may "
            "have your old token"
        )
    if confirm is None:
        return choose_token(server, profile, old=False)
    said = f"says that it knows you as {known.name}" if known else "has no results of yours"
    question = (
        f"{server} {said}. Have you played there before? If so it gets your old token, with which "
        "its owner could be you on your other servers. If not, you get a new token for it."
    )
    return choose_token(server, profile, old=await confirm(question))


async def left_behind(client: Client) -> str | None:
    """What linking this device to another player would leave, if anything."""
    total = (await client.club.history(limit=1)).total
    if not total:
        return None
    return (
        f"This device stops being {client.name}, with {total} game{'s' * (total != 1)} played. "
        "It can come back by unlinking itself, with skippy devices."
    )


def describe(device: Device) -> str:
    notes = [device.label or ("A linked device" if device.linked_at else "The first device")]
    if device.current:
        notes.append("this one")
    if device.away:
        notes.append("away")
    if device.linked_at:
        notes.append(f"{datetime.fromtimestamp(device.linked_at / 1000, UTC):%Y-%m-%d}")
    return ", ".join(notes)


def after_unlinking(devices: DeviceList) -> str:
    """Who this device would be."""
    former = devices.former_name
    return "a new player" if former is None else former or "its former self"
