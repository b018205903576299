"""The request by which a client learns the server's time, and that the node still works."""

from race_server.gateway.caller import Caller
from race_server.gateway.routes import Respond, Routes
from race_server.protocol import replies, requests
from race_server.runtime.store_watch import StoreWatch

routes = Routes[StoreWatch]()


@routes.handles_at_once(requests.Ping)
def ping(watch: StoreWatch, caller: Caller, _: requests.Ping, respond: Respond) -> None:
    respond(replies.Pong(caller.clock(), watch.cut_off))
