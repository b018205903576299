import pytest

from tests.support.webhook_receiver import Receiver


@pytest.fixture
async def receiver():
    async with Receiver() as receiver:
        yield receiver


discord = pytest.fixture(receiver.__wrapped__, name="discord")
