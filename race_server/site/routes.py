"""Which function answers each HTTP path. Websocket handshakes go to the gateway instead."""

from functools import partial
from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route

from race_server.gateway.gateway import SOCKET_PATH, Gateway
from race_server.identity.cookie import IDENTITY_PATH, identity_cookie
from race_server.site import monitoring, pages
from race_server.site.api import Api
from race_server.site.calendar_file import calendar_file
from race_server.site.previews import Previews
from race_server.site.punctuated_links import PUNCTUATED_LINKS
from race_server.site.record_files import RecordFiles
from race_server.site.services import SiteServices
from race_server.transport.addresses import Proxies
from race_server.transport.responses import plain

# The web client draws all of these itself.
PAGES = ("/", "/play", "/replay", "/daily", "/quick", "/leaderboard", "/profile")
# And these: a match, a challenge, a series, a party, a tournament and a player.
LINKS = ("/m/{code}", "/c/{code}", "/s/{code}", "/party/{code}", "/t/{code}", "/p/{player}")
# And a broadcast of a match, a party or a tournament.
OVERLAYS = tuple(
    f"/{kind}/{{code}}/overlay{end}" for kind in ("m", "party", "t") for end in ("", "/")
)


def http_routes(services: SiteServices, proxies: Proxies, gateway: Gateway) -> list[BaseRoute]:
    """Every path that a server answers.

    Pages answer `GET` and `HEAD`. An error is a line of plain text.

    | Path | Serves |
    |---|---|
    | `/ws` | The socket. |
    | `/`, `/m/CODE`, `/party/CODE` and so on | The web client's pages. |
    | `/static/…` | Its files. Those with a hash in their name are cached for good. |
    | `/t/CODE/calendar.ics` | A tournament's start. Takes `language`. Edits raise `SEQUENCE`. |
    | `/qr.svg?text=…` | A QR code of up to 300 characters. |
    | `/healthz` | 200 while the store takes a write, and 503 otherwise. |
    | `/readyz` | At once: 503 only while this node gets no answer from the store. |
    | `/metrics` | The metrics, for Prometheus. |
    """
    previews = Previews(services, gateway, proxies)
    client = pages.WebClient(previews)
    return [
        Mount("/static", client.files),
        Route("/sw.js", client.service_worker),
        PUNCTUATED_LINKS,
        *(Route(path, client.page) for path in (*PAGES, *LINKS, *(f"{x}/" for x in LINKS))),
        *(Route(path, client.page) for path in OVERLAYS),
        Route("/t/{code}/calendar.ics", partial(calendar_file, previews)),
        Route("/qr.svg", pages.qr_code),
        Route(IDENTITY_PATH, partial(identity_cookie, services.secret), methods=["GET", "POST"]),
        *Api(proxies, gateway).routes(),
        *RecordFiles(services.solver.files, gateway.limits, proxies).routes(),
        Route("/healthz", monitoring.HealthCheck(services.store, services.store_failed).answer),
        Route("/readyz", partial(monitoring.readiness, services.store_watch)),
        Route("/metrics", partial(monitoring.metrics_page, services.metrics, proxies)),
        Route(SOCKET_PATH, _upgrade_required),
    ]


async def _upgrade_required(_: Request) -> Response:
    reason = "This is a websocket. A proxy must pass on the headers Upgrade and Connection."
    return plain(reason, HTTPStatus.UPGRADE_REQUIRED, {"Upgrade": "websocket"})
