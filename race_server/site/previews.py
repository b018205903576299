"""Makes the Open Graph tags by which a chat app shows a link as an invitation."""

import asyncio
import html
from collections.abc import Awaitable, Callable
from typing import TypeVar
from urllib.parse import quote

from starlette.requests import Request

from engine.refusal import Refusal
from engine.sentences import say
from race_server.gateway.gateway import Gateway
from race_server.gateway.inputs import checked_code
from race_server.site.preview_texts import DESCRIBERS, PRODUCT, of_site
from race_server.site.preview_words import ENGLISH
from race_server.site.services import SiteServices
from race_server.store import StoreError
from race_server.transport.addresses import Proxies

Found = TypeVar("Found")

# People load these pages too, and must not wait for a store that is away.
_PATIENCE_SECONDS = 1


class Previews:
    """A preview only reads. A link that can't be described gets the site's own words."""

    def __init__(self, services: SiteServices, gateway: Gateway, proxies: Proxies) -> None:
        self._services = services
        self._gateway = gateway
        self._proxies = proxies

    async def tags(self, request: Request) -> str:
        """The tags for a page, as HTML."""
        describe = DESCRIBERS.get(request.scope["path"].split("/")[1])
        preview = (await self.look_up(request, describe) if describe else None) or of_site(ENGLISH)
        picture = say("preview_picture", "A fan of playing cards on green felt")
        properties = {
            "type": "website",
            "site_name": PRODUCT,
            "url": self.site(request) + quote(request.scope["path"].removeprefix("/")),
            "title": preview.title,
            "description": preview.description,
            "image": f"{self.site(request)}static/pictures/invitation.png",
            "image:width": "1200",
            "image:height": "630",
            "image:alt": preview.words(picture),
        }
        return "\n".join(
            f'<meta property="og:{name}" content="{html.escape(text)}">'
            for name, text in properties.items()
        )

    def site(self, request: Request) -> str:
        """The server's address as this visitor knows it, with a slash at its end."""
        scheme = "https" if self._proxies.visitor_of(request).secure else "http"
        return self._gateway.public_url or f"{scheme}://{request.headers.get('Host', '')}/"

    async def look_up(
        self, request: Request, find: Callable[[SiteServices, str], Awaitable[Found]]
    ) -> Found | None:
        """What `find` makes of the path's code, if anything.

        That tells whether a code exists, so wrong ones count as they do on the socket.
        """
        quota = self._gateway.quota_of(self._proxies.visitor_of(request))
        if quota.wrong_codes.wait(self._services.clock()):
            return None
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                return await find(self._services, checked_code(request.path_params["code"]))
        except Refusal as refusal:
            if refusal.code == "not_found":
                quota.wrong_codes.spend()
        except (TimeoutError, StoreError):
            pass
        return None
