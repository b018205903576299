"""Where the nodes of a fault run send their webhooks."""

from tests.support.webhook_receiver import Receiver

SECRET = "whsec_" + "A" * 32
# Shared by the nodes, so that each gives an event the same link.
PUBLIC_URL = "https://race.example.org"
REFUSES_ONE_IN = 4


class FlakyReceiver(Receiver):
    """Refuses the first post of some events until it is `winding_up`, so that faults meet retries.

    `accepted` has the posts that it answered with 200.
    """

    def __init__(self):
        super().__init__()
        self.accepted, self.winding_up, self._ids = [], False, set()

    @property
    def flags(self):
        return ("--webhook", self.url, "--webhook-secret", SECRET, "--public-url", PUBLIC_URL)

    def answer_to(self, post):
        event_id = post.headers["webhook-id"]
        refuses = event_id not in self._ids and len(self._ids) % REFUSES_ONE_IN == 0
        self._ids.add(event_id)
        if refuses and not self.winding_up:
            return 503, {}, ""
        self.accepted.append(post)
        return 200, {}, ""
