"""What a release has left in a browser."""

import pytest

from race_server.runtime.server_log import DATA_FORMAT
from tests.promises.formats import FOLDER, read
from tests.promises.own_files import read_browser

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("version", range(2, DATA_FORMAT + 1))
async def test_a_browsers_storage_opens_to_the_same_player_and_games(visit, version):
    stored = read(FOLDER / f"v{version}" / "browser.json")
    assert await read_browser(await visit(), stored["storage"]) == stored["opens_to"]
