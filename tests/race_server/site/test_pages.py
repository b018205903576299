"""Plain HTTP, and who may open the socket."""

import asyncio
import gzip
import re
from http.client import HTTPConnection

import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import InvalidStatus

from race_server.site.pages import WEB_CLIENT
from race_server.site.routes import PAGES
from tests.conformance import WIN
from tests.support.wire import eventually, race


async def get(server, path, method="GET", **headers):
    def request():
        connection = HTTPConnection("127.0.0.1", server.port, timeout=30)
        connection.request(method, path, headers={k.replace("_", "-"): headers[k] for k in headers})
        with connection.getresponse() as response:
            return response.status, response.headers, response.read()

    return await asyncio.to_thread(request)


async def test_every_page_is_the_client_with_a_base_that_leads_to_the_root(node):
    bases = {"/m/k7qm3x?t=5": "../", "/c/K7QM3X": "../", "/m/K7QM3X/": "../../"}
    for path, base in (dict.fromkeys(PAGES, "./") | bases).items():
        status, headers, body = await get(node, path)
        assert (status, headers["Content-Type"]) == (200, "text/html; charset=utf-8")
        assert f'<base href="{base}">'.encode() in body
        assert headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert headers["Cache-Control"] == "no-cache"
        status, again, _ = await get(node, path, If_None_Match=headers["ETag"])
        assert status == 304
        assert again["Content-Security-Policy"] == headers["Content-Security-Policy"]


async def test_every_file_of_the_client_is_served_with_its_type(node):
    types = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
    files = [file for file in WEB_CLIENT.rglob("*") if file.suffix in types]
    assert files
    for file in files:
        status, headers, body = await get(node, f"/static/{file.relative_to(WEB_CLIENT)}")
        assert (status, headers.get_content_type()) == (200, types[file.suffix])
        assert body == file.read_bytes()


async def test_a_file_is_zipped_revalidated_and_answers_head(node):
    path = "/sw.js"
    _, headers, body = await get(node, path)
    status, head, nothing = await get(node, path, "HEAD")
    assert (status, nothing, head["Content-Length"]) == (200, b"", str(len(body)))
    assert gzip.decompress((await get(node, path, Accept_Encoding="gzip, br"))[2]) == body
    assert headers["Cache-Control"] == "no-cache"
    assert (await get(node, path, If_None_Match=headers["ETag"]))[0] == 304
    assert (await get(node, path, If_None_Match='"older"'))[0] == 200
    assert (await get(node, path, "DELETE"))[0] == 405


async def test_only_files_with_a_hash_in_their_name_are_kept_for_good(node):
    named = re.findall('"(static/.*?)"', (await get(node, "/"))[2].decode())
    kept = [x for x in named if "immutable" in (await get(node, f"/{x}"))[1]["Cache-Control"]]
    assert sorted(x.rpartition(".")[2] for x in kept) == ["css", "js"]
    assert (await get(node, "/static/version.json"))[1]["Cache-Control"] == "no-cache"
    status, headers, _ = await get(node, "/static/main-0LDER000.js")
    assert (status, headers["Cache-Control"]) == (404, "no-store")


async def test_a_checkout_without_a_bundle_says_how_to_build_it(launch, tmp_path, monkeypatch):
    monkeypatch.setattr("race_server.site.pages.WEB_CLIENT", tmp_path / "dist")
    status, _, body = await get(await launch(), "/")
    assert status == 503 and b"make web" in body


async def test_nothing_outside_the_client_is_served(node):
    outside = WEB_CLIENT.parents[2] / "docs" / "images"
    for path in (
        *("/static/../__init__.py", "/static/%2e%2e/__init__.py", "/static/..%2f__init__.py"),
        *("/static/../dist/sw.js", f"/static/{outside}/browser.png", "/static/..\\dist\\sw.js"),
        *(
            "/static/",
            "/static/pictures",
            "/static/sw.js%00",
            "/static/missing.js",
            "/m/",
            "/m/a/b",
        ),
        *("/static", "/play/", "/static/index.html", "/static//etc/x.js", "/static/a%00.js"),
    ):
        assert (await get(node, path))[0] == 404, path


async def test_every_refusal_is_explained_and_carries_the_security_headers(node):
    for method, path, expected, cause in [
        ("GET", "/nowhere", 404, b"no such page"),
        ("GET", "/static/missing.js", 404, b"no such page"),
        ("GET", "/qr.svg", 400, b"?text="),
        ("GET", "/ws", 426, b"Upgrade"),
        *(("POST", path, 405, b"Allow") for path in ("/", "/nowhere", "/static/nothing")),
    ]:
        status, headers, body = await get(node, path, method)
        assert status == expected and cause in body, path
        assert headers["Allow"] == ("GET, HEAD" if status == 405 else None)
        assert headers["Cache-Control"] == "no-store"
        assert headers["X-Content-Type-Options"] == "nosniff"
        assert headers["Referrer-Policy"] == "no-referrer"


async def test_qr_codes(node):
    status, headers, body = await get(node, "/qr.svg?text=%3Cscript%3E")
    assert (status, headers["Content-Type"]) == (200, "image/svg+xml")
    assert b"<path" in body and b"script" not in body
    assert (await get(node, "/qr.svg?text=" + "%F0%9F%82%A1" * 300))[0] == 200
    assert (await get(node, "/qr.svg?text=" + "x" * 301))[0] == 400
    assert (await get(node, "/qr.svg"))[0] == 400


async def test_only_our_own_and_listed_pages_may_open_the_socket(launch, wires):
    server = await launch(
        allowed_origins=["https://Friend.example/"], public_url="https://games.example/skippy/"
    )
    for origin in (server.url[:-1], "https://friend.example", "https://games.example", None):
        wire = await wires(server, None, origin=origin)
        assert (await wire.ok("hello", name="Ada"))["url"] == "https://games.example/skippy/"
    for origin in ("http://127.0.0.1:1", "https://friend.example.evil.example", "null"):
        with pytest.raises(InvalidStatus, match="403"):
            await wires(server, origin=origin)


async def test_metrics_count_what_happens(node, wires):
    ada = await wires(node)
    await ada.play(await race(ada), WIN[:7])

    async def read():
        families = text_string_to_metric_families((await get(node, "/metrics"))[2].decode())
        values = {sample.name: sample.value for family in families for sample in family.samples}
        return values["skippy_matches"] and values["skippy_loop_lag_seconds_count"] and values

    values = await eventually(read)
    exact = {"connections": 1, "matches": 1, "moves_total": 7}
    exact |= {"conflicts_total": 0, "store_errors_total": 0}
    assert {name: values[f"skippy_{name}"] for name in exact} == exact
    assert values["skippy_acknowledgement_seconds_count"]
