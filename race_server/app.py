"""For embedding: `async with serve(Config()) as server` runs a server in this event loop."""

from race_server.process.config import Config, StartError
from race_server.process.serving import Server, serve

__all__ = ["Config", "Server", "StartError", "serve"]
