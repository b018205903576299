"""The flags of webhooks, and Discord's messages."""

import json
import re

import pytest

from race_server.process.command import main
from race_server.webhooks.discord import DiscordReceiver
from race_server.webhooks.events import WebhookEvent

URL = "http://127.0.0.1:1/t0ken"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--webhook", URL], "needs a --webhook-secret"),
        (["--webhook", URL, "--webhook-secret", "t0ken" * 8], "whsec_"),
        (["--webhook", URL, "--webhook-secret", "whsec_t0ken" + "A" * 26], "24 bytes"),
        (["--webhook", URL, "--webhook-secret", "whsec_" + "t0ken!é" * 8], "base64"),
        (["--webhook-secret", "whsec_t0ken"], "needs a --webhook "),
        (["--webhook", "127.0.0.1/t0ken"], "--webhook takes an address"),
        (["--discord-webhook", "http://127.0.0.1:t0ken"], "--discord-webhook takes an address"),
        (["--discord-webhook", "http://127.0.0.1:99999/t0ken"], "takes an address"),
    ],
)
def test_a_bad_flag_is_named_and_not_repeated(flags, cause, capsys):
    assert main(flags) == 2
    error = capsys.readouterr().err
    assert cause in error and "t0ken" not in error


@pytest.mark.parametrize(
    "name",
    ["<@&1> @here <#2>", "[a](https://b.example) discord.gg/c", "\\`*_~|:x:\n# >", "😀*" * 200],
)
def test_names_stay_text_and_a_thousand_fit_a_message(name):
    standings = [{"place": n, "name": name} for n in range(1, 1001)]
    data = {"title": name, "cancelled": False, "standings": standings}
    event = WebhookEvent("msg_1", "tournament.finished", 0, 0, "t/A", True, data)
    message = json.loads(DiscordReceiver(URL).post(event, "LINK", 0).body)
    assert message["allowed_mentions"] == {"parse": []}
    assert len(message["content"].encode("utf-16-le")) <= 4000
    *lines, rest, link = message["content"].split("\n")
    assert (rest, link) == (f"and {1001 - len(lines)} more", "LINK") and len(lines) > 1
    for line in lines:
        text = re.fullmatch(r"\*\*[\w :]+\*\* (.*)", line)[1]
        assert not re.search(r"[^\w\s😀…\u200b]|_", re.sub(r"\\\W|\\_", "", text))
        assert "@here" not in text
        assert " ".join(name.split()).startswith(re.sub(r"\\(.)|[\u200b…]", r"\1", text))
