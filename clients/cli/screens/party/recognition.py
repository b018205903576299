"""Saying which member one is at a tunnel's new address, and waiting for the operator's answer."""

import contextlib

from rich.text import Text

from clients.cli.names import distinct_names
from clients.cli.profile.signing_in import DEVICE_LABEL, left_behind
from clients.cli.screens.app import SkippyApp
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.dialogs import Ask, Choose
from clients.cli.screens.ui.notices import Message, Notice
from clients.cli.screens.ui.theme import TITLE
from clients.cli.screens.ui.words import sentence, shown
from clients.sdk import Client, Refused
from clients.sdk.recognition import Recognitions
from race_server.protocol.identity import player_id
from race_server.protocol.party import PartyState

RECOGNISE_KEY = key("ctrl+r", "recognise", "played here before")
PLAYED_BEFORE = "Played with this group before? ctrl+r gets your player back."

_ENDINGS = {
    "declined": "The person who runs the server did not confirm that it is you.",
    "expired": "Nobody answered in ten minutes. Tell whoever runs the server, and ask again.",
}


def may_be_a_stranger(client: Client) -> bool:
    """Whether it came through a tunnel, and has not been linked to a player there."""
    return client.recognition.place == "tunnel" and client.player == player_id(client.token)


class _Asking(Message[bool]):
    """The outcome is True once there is an answer."""

    def __init__(self, client: Client, requests: Recognitions, asker: str) -> None:
        super().__init__()
        self._client, self._requests, self._asker = client, requests, asker
        self._own = requests.own

    def text(self) -> Text:
        if self._own is None:
            return Text()
        return Text.assemble(
            "Waiting for the person who runs the server to confirm that you are "
            f"{shown(self._own.name)}.\n\nTell them your number: ",
            (self._own.number, TITLE),
            "\n\nThey answer in the game, on their own computer.",
        )

    def tick(self) -> None:
        super().tick()
        # A confirmed request goes a moment before the new player comes, so that is no answer yet.
        own = self._own = self._requests.own or self._own
        if self._client.player != self._asker or (own and own.state != "waiting"):
            self.leave(True)


async def offer_to_namesake(app: SkippyApp, client: Client, party: PartyState | None) -> None:
    """A terminal keeps its name at every address, so only a likely member is asked anything."""
    if not party or not may_be_a_stranger(client):
        return
    if any(each.player == client.player for each in party.members):
        return
    absent = (each for each in party.members if not each.connected)
    namesakes = [each for each in absent if each.name.casefold() == client.name.casefold()]
    question = f"{client.name} has played with this group before. Is that you?"
    if namesakes and await app.confirm(question):
        await be_recognised(app, client, party.party, namesakes[0].player)


async def be_recognised(
    app: SkippyApp, client: Client, party: str, player: str | None = None
) -> bool:
    """True once the client is that member. Without a `player`, it asks which."""
    try:
        name: str | None = None
        if player is None:
            if (absent := await client.recognition.absent(party)) is None:
                name = await app.push_screen_wait(Ask("Your name in this group"))
            else:
                options = [(label, each) for each, label in distinct_names(absent).items()]
                player = await app.push_screen_wait(Choose("Which one are you?", options))
        warning = (player or name) and await left_behind(client)
        if not (player or name) or (warning and not await app.confirm(f"{warning} Go on?")):
            return False
        return await _ask_and_wait(app, client, party, player, name or "")
    except Refused as refusal:
        await app.show(Notice(sentence(str(refusal))))
        return False


async def _ask_and_wait(
    app: SkippyApp, client: Client, party: str, player: str | None, name: str
) -> bool:
    asker = client.player
    await client.recognition.ask(party, player=player, name=name, label=DEVICE_LABEL)
    async with contextlib.AsyncExitStack() as stack:
        requests = await client.recognition.follow()
        stack.push_async_callback(requests.close)
        await app.show(_Asking(client, requests, asker))
    if client.player != asker:
        return True
    await client.recognition.withdraw()
    if ending := requests.own and _ENDINGS.get(requests.own.state):
        await app.show(Notice(ending))
    return False
