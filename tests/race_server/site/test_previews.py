"""What a chat app, and a phone's home screen, find in a page."""

import asyncio
import json
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from race_server.support.limits import Limits
from tests.conformance import WIN
from tests.race_server.site.test_pages import get
from tests.support.server import fetch
from tests.support.wire import lobby

SECRET_SEED = "unguessable"
ADA = '"><b>&amp; ="static/ <!-- preview -->'


class Head(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = {}
        self.feed(page.decode())

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        key = attrs.get("property") or attrs.get("rel") or tag
        self.found[key] = attrs.get("content") or attrs.get("href")


async def head(server, path, **headers):
    status, _, page = await get(server, path, **headers)
    assert status == 200 and SECRET_SEED.encode() not in page
    return Head(page).found


async def title(server, path):
    return (await head(server, path))["og:title"]


async def picture_size(server, url):
    _, headers, png = await get(server, urlsplit(url).path)
    assert headers["Content-Type"] == "image/png"
    return f"{int.from_bytes(png[16:20])}x{int.from_bytes(png[20:24])}"


async def test_a_link_tells_who_invites_and_then_who_won(node, wires):
    ada, bo = await wires(node, ADA), await wires(node, "Bo")
    code = await lobby(ada, bo, goal=2)
    found = await head(node, f"/m/{code.lower()}/")
    assert found["og:title"] == f"{ADA} invites you to race" and "b" not in found
    assert found["og:image"].startswith(node.url)
    assert await picture_size(node, found["og:image"]) == "1200x630"
    looked = await bo.ok("look", match=code)
    assert (looked["total"], looked["spectators"]) == (2, 0)

    await ada.ok("start", match=code)
    await bo.play(code, WIN[:2])
    assert await title(node, f"/c/{code}") == "A race is under way"
    await ada.ok("resign", match=code)
    found = await head(node, f"/m/{code}")
    assert found["og:title"].startswith("Bo wins in 0:")
    assert found["og:description"] == f"Watch the replay with Bo and {ADA}."
    assert (await title(node, f"/c/{code}")).startswith("Can you beat Bo's 0:")

    stopped = await lobby(ada, bo)
    await ada.ok("start", match=stopped)
    await ada.play(stopped, WIN[:2])
    await ada.ok("end", match=stopped)
    assert await title(node, f"/m/{stopped}") == f"{ADA} wins"

    against_a_bot = await lobby(ada, goal=2, bots=[5])
    await ada.ok("start", match=against_a_bot)
    await ada.ok("resign", match=against_a_bot)
    await ada.push("finished", lambda push: push["match"] == against_a_bot)
    assert (await title(node, f"/m/{against_a_bot}")).startswith("Cheetah wins in 0:")


async def test_a_daily_attempt_is_no_challenge_until_its_deal_is_open(club, clock):
    code = (await club.daily(await club.player("Ada"), seconds=200)).code
    assert (await title(club.servers[0], f"/c/{code}")).startswith("The daily deal of ")
    clock.skip(24 * 3600)
    assert (await title(club.servers[0], f"/c/{code}")).startswith("Can you beat Ada's ")


async def test_a_series_link_invites_and_gives_the_points_under_the_latest_names(node, wires):
    bo = await wires(node, "Bo")
    created = await bo.ok("create", rounds=3, countdown=0)
    link = f"/s/{created['series']}"
    assert await title(node, link) == "You're invited to a series of 3"
    await bo.ok("join", match=created["match"])
    assert await title(node, link) == "Bo invites you to a series of 3"
    await bo.ok("start", match=created["match"])
    await bo.ok("resign", match=created["match"])
    await bo.ok("rename", name="Boris")
    assert await title(node, link) == "Join round 2 of 3"
    assert (await head(node, link))["og:description"] == "Points: Boris 0."


async def test_a_party_link_invites_until_the_party_is_locked(node, wires):
    bo = await wires(node, "Bo")
    created = await bo.ok("create", seed=SECRET_SEED)
    await bo.ok("join", match=created["match"])
    assert await title(node, f"/party/{created['party']}") == "Bo invites you to race"
    await bo.ok("settings", match=created["match"], goal=26)
    assert "26 home" in (await head(node, f"/party/{created['party']}"))["og:description"]
    await bo.ok("settings", match=created["match"], rank_by="moves")
    assert "fewest moves win" in (await head(node, f"/party/{created['party']}"))["og:description"]
    await bo.ok("lock", match=created["match"], locked=True)
    assert await title(node, f"/party/{created['party']}") == "Skippy Race"


async def test_wrong_codes_count_with_those_on_the_socket(launch, wires, clock):
    server = await launch(limits=Limits(address_wrong_codes=3), public_url="https://x.test/a/")
    ada = await wires(server)
    code = await lobby(ada, seed=SECRET_SEED)
    found = await head(server, f"/m/{code}")
    assert found["og:image"].startswith("https://x.test/a/static/")
    assert found["og:url"] == f"https://x.test/a/m/{code}"
    for wrong in ("/m/K7QM3X", "/s/K7QM3X", "/c/nonsense", f"/m/{code}"):
        assert await title(server, wrong) == "Skippy Race"
    await (await wires(server, "Bo")).refused("rate_limited", "look", match=code)
    clock.skip(60)
    assert await title(server, f"/m/{code}") == "Ada invites you to race"


async def test_the_manifest_leads_to_the_home_page_and_to_icons_of_their_stated_sizes(node):
    found = await head(node, "/")
    address = urljoin(node.url, found["manifest"])
    manifest = json.loads((await get(node, urlsplit(address).path))[2])
    assert urljoin(address, manifest["start_url"]) == node.url
    for icon in manifest["icons"]:
        assert await picture_size(node, urljoin(address, icon["src"])) == icon["sizes"]
    assert await picture_size(node, urljoin(node.url, found["apple-touch-icon"])) == "192x192"


async def test_a_preview_is_in_the_language_of_whoever_made_the_party(node, wires):
    ada = await wires(node, "Ada")
    assert await title(node, f"/m/{await lobby(ada, language='xx')}") == "Ada invites you to race"
    code = await lobby(ada, goal=2, bots=[5], language="es")
    assert await title(node, f"/m/{code}") == "Ada te invita a una carrera"
    await ada.ok("start", match=code)
    await ada.ok("resign", match=code)
    await ada.push("finished", lambda push: push["match"] == code)
    found = await head(node, f"/m/{code}")
    assert found["og:title"].startswith("Gana Guepardo en 0:")
    assert found["og:description"] == "Mira la repetición con Guepardo y Ada."

    party = (await ada.ok("create", rounds=3, language="ar"))["party"]
    await ada.ok("join", match=(await ada.ok("party", party=party))["match"])
    assert await title(node, f"/s/{party}") == "دعوة من \u2068Ada\u2069 إلى سلسلة من 3 جولات"


async def test_a_calendar_file_is_in_the_readers_language_or_else_the_organisers(
    node, wires, clock
):
    terms = {"title": "Cup", "language": "es", "starts_at": clock() + 3_600_000}
    code = (await (await wires(node)).ok("create_tournament", **terms))["tournament"]
    for query, start in ("", "Abre esta"), ("?language=de", "Öffne"), ("?language=en", "Open"):
        text = await asyncio.to_thread(fetch, f"{node.url}t/{code}/calendar.ics{query}")
        assert f"DESCRIPTION:{start} " in text.decode()
