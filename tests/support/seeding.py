"""Replaces the product's secret randomness with fixed sequences, so that every run is the same.

Deals, codes, player ids and names all come from `secrets`, and they decide penalties, ties and the
order of draws. `TEST_SEED=anything make test` tries other sequences.
"""

import base64
import os
import secrets
import sys
from functools import partial
from random import Random

_PRODUCT = ("race_server.", "clients.")
# These modules' draws only tell processes apart, and must differ between any two.
_LEFT_RANDOM = ("race_server.runtime.presence", "race_server.runtime.claims", "race_server.store")


class SeededSecrets:
    """Stands in for the module `secrets`. Each function that calls it has a sequence of its own.

    So work in the background, which runs at no fixed moment, can't change what another draw gives.
    There is a fresh set of sequences for each value that `seed` gives.
    """

    def __init__(self, seed=lambda: ""):
        self._seed, self._sequences = seed, {}

    def install(self, patch):
        """Serve the product's calls from now on. `patch` is `setattr`, or a `MonkeyPatch`'s."""
        for name in ("token_bytes", "token_hex", "token_urlsafe", "randbelow", "choice"):
            patch(secrets, name, partial(_draw, getattr(self, name), getattr(secrets, name)))

    def token_bytes(self, size=32):
        return self._sequence().randbytes(size)

    def token_hex(self, size=32):
        return self._sequence().randbytes(size).hex()

    def token_urlsafe(self, size=32):
        return base64.urlsafe_b64encode(self._sequence().randbytes(size)).rstrip(b"=").decode()

    def randbelow(self, limit):
        return self._sequence().randrange(limit)

    def choice(self, choices):
        return self._sequence().choice(choices)

    def _sequence(self):
        caller = sys._getframe()
        while caller.f_globals is globals():
            caller = caller.f_back
        place = f"{caller.f_globals['__name__']}.{caller.f_code.co_qualname}"
        key = f"{os.environ.get('TEST_SEED', '')}/{self._seed()}/{place}"
        if key not in self._sequences:
            self._sequences[key] = Random(key)
        return self._sequences[key]


def _draw(seeded, real, *arguments):
    caller = sys._getframe(1).f_globals["__name__"]
    is_seeded = caller.startswith(_PRODUCT) and not caller.startswith(_LEFT_RANDOM)
    return (seeded if is_seeded else real)(*arguments)


# For the tests' own draws, which have to differ between tests that share a server.
by_test = SeededSecrets(lambda: os.environ.get("PYTEST_CURRENT_TEST"))
