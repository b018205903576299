"""What a release has left in a browser, and in a tab that stays open while the server changes."""

import re

import pytest
from playwright.async_api import expect

from race_server.runtime.server_log import DATA_FORMAT
from tests.promises.formats import FOLDER, read
from tests.promises.own_files import read_browser

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("version", range(2, DATA_FORMAT + 1))
async def test_a_browsers_storage_opens_to_the_same_player_and_games(visit, version):
    stored = read(FOLDER / f"v{version}" / "browser.json")
    assert await read_browser(await visit(), stored["storage"]) == stored["opens_to"]


async def test_a_page_that_imports_a_module_of_another_version_loads_itself_anew(visit):
    ada = await visit("Ada")
    await ada.go("leaderboard")
    async with ada.page.expect_event("load"):
        await ada.page.evaluate("void import(`${location.origin}/static/v-0123456789ab/gone.js`)")
    await expect(ada.page).to_have_title(re.compile("Leaderboard"))
