"""Two nodes on one Redis behind nginx, and the ways in which one of them strands its players."""

import asyncio
import contextlib
import re
from types import SimpleNamespace
from urllib.error import HTTPError

from tests.support.nginx import balancer
from tests.support.proxy import Proxy
from tests.support.redis_server import HOST, RedisServer
from tests.support.server import ServerProcess, fetch


@contextlib.asynccontextmanager
async def balanced_pair(folder):
    """Gives `url`, `port`, `redis` and `nodes`. Each node reaches Redis through its `link`."""
    async with contextlib.AsyncExitStack() as stack:
        redis, nodes = stack.enter_context(RedisServer(folder / "redis")), []
        for _ in range(2):
            link = await stack.enter_async_context(Proxy(redis.port))
            nodes.append(ServerProcess("--redis", f"redis://{HOST}:{link.port}"))
            nodes[-1].link = link
            stack.callback(nodes[-1].kill)
        await asyncio.gather(*(asyncio.to_thread(node.start) for node in nodes))
        site = stack.enter_context(balancer(folder, *nodes))
        yield SimpleNamespace(url=site.url, port=site.port, redis=redis, nodes=nodes)


def websockets_on(node):
    return int(re.search(rb"\nskippy_connections (\d+)", fetch(f"{node.url}metrics"))[1])


async def is_ready(node):
    try:
        await asyncio.to_thread(fetch, f"{node.url}readyz")
    except HTTPError:
        return False
    return True


@contextlib.contextmanager
def frozen(node):
    node.pause()
    try:
        yield
    finally:
        node.resume()


def cut_off(node):
    return node.link.partitioned()
