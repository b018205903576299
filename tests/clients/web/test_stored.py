"""What a release has left in a browser."""

import pytest

from tests.promises.formats import FOLDER, read, versions
from tests.promises.own_files import read_browser

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("version", versions(2))
async def test_a_browsers_storage_opens_to_the_same_player_and_games(visit, version):
    stored = read(FOLDER / f"v{version}" / "browser.json")
    assert await read_browser(await visit(), stored["storage"]) == stored["opens_to"]
