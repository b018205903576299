"""Record files that are posted to the server."""

import asyncio
import gzip
import json
import urllib.error
import urllib.request

from race_server.site import record_files
from race_server.support.limits import Limits
from tests.support.record_files import RECORD, SOUND, UNSOUND
from tests.support.server import running

MOST_BYTES = 2 * len(SOUND["powershell"])


async def post(url, body, **headers):
    def send():
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(urllib.request.Request(url, body, headers)) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read().decode()

    return await asyncio.to_thread(send)


async def test_a_file_is_verified_and_reviewed_within_limits_and_not_stored(tmp_path, monkeypatch):
    async with running({"data": tmp_path}, limits=Limits(record_bytes=MOST_BYTES)) as server:
        verify, review = (f"{server.url.rstrip('/')}/record/{x}" for x in ("verify", "review"))
        gzipped = {"Content-Encoding": "gzip"}
        logs = [name async for name in server.node.store.log_names("")]
        assert await post(verify, SOUND["powershell"]) == (200, RECORD)
        status, text = await post(review, gzip.compress(SOUND["notepad"]), **gzipped)
        standings = json.loads(RECORD.splitlines()[-1])["standings"]
        assert [x["name"] for x in json.loads(text)["players"]] == [x["name"] for x in standings]
        told = json.loads((await post(verify.replace("verify", "outcome"), SOUND["notepad"]))[1])
        assert told["results"][told["outcome"]["winners"][0]]["key"] == "result_won"
        data, cause = UNSOUND["seed-changed"]
        status, text = await post(review, data)
        assert status == 422 and text.startswith(cause)
        assert (await post(verify, b"not packed", **gzipped))[0] == 422
        assert [name async for name in server.node.store.log_names("")] == logs

        large = b" " * (MOST_BYTES + 1)
        assert (await post(verify, large))[0] == 413
        assert (await post(verify, gzip.compress(large), **gzipped))[0] == 413
        monkeypatch.setattr(record_files, "_UPLOADS_AN_ADDRESS", 0)
        assert (await post(verify, b""))[0] == 429
