"""Tells load balancers and Prometheus how the node is doing."""

import asyncio
import time
from collections.abc import Callable
from http import HTTPStatus

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from race_server.gateway.ping import StoreWatch
from race_server.store import Store, StoreError
from race_server.store.base import StoreUnsafe
from race_server.support.metrics import Metrics
from race_server.transport.addresses import Proxies
from race_server.transport.responses import plain

# How long the result of a health check is reused.
_FRESH_SECONDS = 0.25


async def metrics_page(metrics: Metrics, proxies: Proxies, request: Request) -> Response:
    if proxies.visitor_of(request).forwarded:
        raise HTTPException(HTTPStatus.NOT_FOUND)
    return Response(metrics.render(), media_type=CONTENT_TYPE_LATEST)


class HealthCheck:
    """Answers whether the store can be written to. Probes that come together share one write."""

    def __init__(self, store: Store, store_failed: Callable[[StoreError], None]) -> None:
        self._store = store
        self._store_failed = store_failed
        self._checking = asyncio.Lock()
        self._checked_at = -_FRESH_SECONDS
        self._trouble: str | None = None

    async def answer(self, _: Request) -> Response:
        async with self._checking:
            if time.monotonic() - self._checked_at >= _FRESH_SECONDS:
                self._trouble = await self._find_trouble()
                self._checked_at = time.monotonic()
        if self._trouble:
            return plain(self._trouble, HTTPStatus.SERVICE_UNAVAILABLE)
        return plain("ok")

    async def _find_trouble(self) -> str | None:
        """Anyone can ask, so the store's own message, with its addresses, goes only to the log."""
        try:
            await self._store.check()
        except StoreError as error:
            self._store_failed(error)
            if isinstance(error, StoreUnsafe):
                return "The store may lose moves, so none is taken. The server's log has the fix."
            return "The store can't be written to."
        return None


async def readiness(watch: StoreWatch, _: Request) -> Response:
    """Whether this node should get new websockets. It never waits for the store."""
    if watch.cut_off:
        return plain("The store can't be reached.", HTTPStatus.SERVICE_UNAVAILABLE)
    return plain("ok")
