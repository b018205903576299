"""What lasts for one run of the program: who is playing, and the server if it is our own."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from clients.cli.profile.identity import Identity, data_folder, load_identity
from clients.cli.profile.signing_in import Confirm, signed_in
from clients.cli.screens.reach import reach_of
from clients.sdk import Client, SkippyError, Unreachable
from clients.sdk.recognition import Recognitions
from engine.text import clean_text
from race_server.protocol import DEFAULT_PORT
from race_server.protocol.names import is_fit_name

if TYPE_CHECKING:
    from race_server.app import Server

LOOPBACK = "127.0.0.1"


class Desk(NamedTuple):
    """The operator's own connection to a shared server, on which friends ask to be recognised."""

    client: Client
    requests: Recognitions


@dataclass
class Session:
    """With no `server` named, races are on this computer's `port`, hosted here if need be."""

    server: str | None = None
    profile: str | None = None
    name: str | None = None
    host: str = LOOPBACK
    port: int = DEFAULT_PORT
    autoplay: bool = True
    share: bool = False
    share_command: str | None = None
    confirm: Confirm | None = field(default=None, init=False)
    hosted: "Server | None" = field(default=None, init=False)
    desk: Desk | None = field(default=None, init=False)
    # The code of the party that last met on our own server, as of when it began to be shared.
    last_party: str | None = field(default=None, init=False)
    _cleanup: AsyncExitStack = field(default_factory=AsyncExitStack, init=False)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._cleanup.aclose()

    @property
    def address(self) -> str:
        """Where new races are created, and where a bare code is looked for."""
        return self.server or self._own_address

    @property
    def _own_address(self) -> str:
        host = LOOPBACK if self.host in ("0.0.0.0", "::") else self.host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}/"

    @property
    def guests(self) -> int:
        """How many connections our own server has, besides the desk's."""
        return max(0, self.hosted.connections - bool(self.desk)) if self.hosted else 0

    def identity(self) -> Identity:
        """A `name` that servers refuse is not remembered, since every sign-in would then fail."""
        name = clean_text(self.name or "")
        return load_identity(self.profile, name if is_fit_name(name) else None)

    def remember_name(self, name: str) -> None:
        self.name = None
        load_identity(self.profile, name)

    @asynccontextmanager
    async def connect(self, address: str | None = None) -> AsyncIterator[Client]:
        address = address or self.address
        self.identity()
        sign_in = partial(signed_in, address, self.profile, self.confirm)
        async with AsyncExitStack() as stack:
            try:
                client = await stack.enter_async_context(sign_in())
            except Unreachable:
                if self.server or self.hosted or address != self._own_address:
                    raise
                await self._host()
                client = await stack.enter_async_context(sign_in())
            # Linked devices share one name, which only a rename changes.
            if self.name and self.name.strip() and self.name != client.name:
                await client.club.rename(self.name)
            self.remember_name(client.name)
            if self.share and not self.hosted and address == self._own_address:
                self._require_shared(client)
            if client.recognition.place == "operator" and not self.desk:
                await self._open_desk(address, client)
            yield client

    async def _open_desk(self, address: str, player: Client) -> None:
        """It outlasts each page's connection, since friends can ask at any time."""
        client = Client(address, name=player.name, token=player.token)
        await self._cleanup.enter_async_context(client)
        self.desk = Desk(client, await client.recognition.follow())

    def _require_shared(self, client: Client) -> None:
        """With `--share`, a server that is already running must have a tunnel of its own."""
        if reach_of(client.link("K7QM3X").server) != "anyone":
            raise SkippyError(
                f"a server that is not shared is running on port {self.port}: "
                "start it again with --share, or choose another --port"
            )

    async def _host(self) -> None:
        from race_server.app import Config, StartError, serve
        from race_server.parties.indexes import last_party
        from race_server.process.config import web_address

        data = Path(os.environ.get("SKIPPY_DATA") or data_folder())
        try:
            public_url = os.environ.get("SKIPPY_PUBLIC_URL")
            config = Config(
                host=self.host,
                port=self.port,
                data=data,
                public_url=web_address(public_url) if public_url else None,
                share=self.share,
                share_command=self.share_command,
            )
            server = serve(config)
            self.hosted = await self._cleanup.enter_async_context(server)
        except (StartError, ValueError) as error:
            raise SkippyError(f"can't host the race here: {error}") from None
        if self.share and (party := await last_party(self.hosted.node.store)):
            self.last_party = party.code
