"""Tells load balancers and Prometheus how the node is doing."""

import asyncio
import time
from collections.abc import Callable
from http import HTTPStatus

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from race_server.runtime.store_watch import StoreWatch
from race_server.store import Store, StoreError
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
        self._healthy = False

    async def answer(self, _: Request) -> Response:
        async with self._checking:
            if time.monotonic() - self._checked_at >= _FRESH_SECONDS:
                self._healthy = await self._store_is_writable()
                self._checked_at = time.monotonic()
        if self._healthy:
            return plain("ok")
        return plain("The store can't be written to.", HTTPStatus.SERVICE_UNAVAILABLE)

    async def _store_is_writable(self) -> bool:
        try:
            await self._store.check()
        except StoreError as error:
            self._store_failed(error)
            return False
        return True


async def readiness(watch: StoreWatch, _: Request) -> Response:
    """Whether this node should get new websockets. It never waits for the store."""
    if watch.cut_off:
        return plain("The store can't be reached.", HTTPStatus.SERVICE_UNAVAILABLE)
    return plain("ok")
