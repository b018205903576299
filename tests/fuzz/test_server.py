"""Damaged frames and connections, sent to a real server."""

import json

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fuzz.live import FRAMES, REQUESTS, STREAMS, LiveServer
from tests.fuzz.strategies import altered, seeded, spliced


@pytest.fixture(scope="module")
def live():
    with LiveServer() as live:
        yield live


@seeded
@given(data=spliced(FRAMES))
def test_a_damaged_frame_gets_one_reply(live, data):
    live.frame(data)


@settings(seeded, max_examples=250)
@given(request=st.sampled_from(REQUESTS).flatmap(altered))
def test_a_request_with_any_value_gets_one_reply(live, request):
    live.frame(json.dumps(request).encode())
    live.frame(msgpack.packb(request, unicode_errors="surrogatepass"))


@seeded
@given(data=st.sampled_from(STREAMS) | spliced(STREAMS))
def test_any_bytes_on_a_connection_end_it_cleanly(live, data):
    live.stream(data)
