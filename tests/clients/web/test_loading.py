"""What a first visit costs, and what it says when the client can't start."""

import re

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_an_invite_takes_few_requests_and_the_first_board_is_light(visit, program):
    sid = await program()
    code = await sid.create(countdown=0)
    # The language with the largest file.
    ada = await visit(service_workers="allow", locale="ar-EG")
    requests = []
    ada.page.context.on("request", lambda request: requests.append(request))
    await ada.go(f"m/{code}")
    await ada.sees("انضم إلى السباق")
    await ada.page.wait_for_function("() => navigator.serviceWorker.controller")
    # The service worker takes the hashed files from the browser's cache. The websocket is one more.
    sent = [x.url for x in requests if not (x.service_worker and "/main-" in x.url)]
    # The page asks for this only when the server has stalled.
    sent = [url for url in sent if not url.endswith("/readyz")]
    assert len(sent) + 1 <= 10, sent

    assert [url.split("/")[-1][:3] for url in sent if re.search(r"-\w{8}\.json", url)] == ["ar-"]
    await ada.press("انضم إلى السباق")
    await ada.sees("أنا جاهز")
    await sid.request("start", match=code)
    await ada.dealt()
    assert all(request.url.startswith(ada.url) for request in requests)
    loads = "performance.getEntries().map(one => one.transferSize ?? 0)"
    total = sum(await ada.page.evaluate(loads))
    print(f"{total} bytes to the board, {len(sent) + 1} requests to the invite")
    assert 10_000 < total < 150_000

    await ada.page.reload()
    await ada.dealt()
    # Only the page comes again. Through the service worker, it counts at its unpacked size.
    assert sum(await ada.page.evaluate(loads)) < 10_000


async def test_the_page_itself_opens_the_socket_and_names_its_manifest(visit):
    """So a first visit connects while its script loads. Here that script is empty."""
    ada = await visit(fresh=True, locale="de-AT")
    await ada.page.route(
        "**/main-*.js", lambda route: route.fulfill(content_type="text/javascript")
    )
    async with ada.page.expect_websocket(), ada.page.expect_request("**/skippy-identity"):
        await ada.go()
    link = await ada.page.locator("link[rel=manifest]").get_attribute("href")
    manifest = await (await ada.page.request.get(ada.url + link)).json()
    assert manifest["lang"] == "de" and "um die Wette" in manifest["description"]


@pytest.mark.parametrize("file", ["main-*.js", "main-*.css", "en-*.json"])
async def test_a_failed_load_says_so_and_tries_again(visit, file):
    ada = await visit(fresh=True)
    await ada.page.route(f"**/{file}", lambda route: route.fulfill(status=429))
    await ada.page.route("**/version.json", lambda route: route.abort())
    await ada.go()
    await ada.sees("did not load. Trying again")
    await ada.page.unroute(f"**/{file}")
    await ada.page.unroute("**/version.json")
    await ada.sees("Race friends")


async def test_a_browser_that_is_too_old_is_told(visit):
    ada = await visit(fresh=True)
    await ada.page.add_init_script("delete window.HTMLDialogElement")
    await ada.go()
    await ada.sees("It needs Safari 15.4")
    assert await ada.page.inner_html("#app") == ""


async def test_options_override_the_browsers_language_in_every_tab(visit):
    ada = await visit(locale="de-AT")
    await ada.go()
    other = await ada.page.context.new_page()
    await other.goto(ada.url)
    await ada.press("Optionen")
    await ada.page.get_by_label("Sprache").select_option("ar")
    await ada.sees("اللغة")
    await other.locator("html[lang=ar][dir=rtl]").get_by_text("سابِق أصدقاءك").first.wait_for()

    await ada.go("m/K7QM3X/overlay?lang=fr")
    await ada.sees("Ce lien ne mène à rien")
