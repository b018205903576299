"""Flags, variables and `Config` all follow from one definition."""

import dataclasses
from ipaddress import ip_network
from pathlib import Path

import pytest
import typer

from race_server.process.config import ProcessConfig
from race_server.process.flags import settings_of, with_flags
from race_server.support.limits import Limits

SETTINGS = settings_of(ProcessConfig)


@pytest.fixture
def parse(monkeypatch):
    def parse(line="", **variables):
        for setting in SETTINGS.values():
            monkeypatch.delenv(setting.variable, raising=False)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        app, made = typer.Typer(), []
        app.command("serve")(
            with_flags(lambda x: made.append(x), ProcessConfig, [*SETTINGS.values()])
        )
        app(line.split(), standalone_mode=False)
        return made[0]

    return parse


def test_every_field_but_the_clock_is_a_flag_with_the_fields_default(parse):
    assert {field.name for field in dataclasses.fields(ProcessConfig)} - {*SETTINGS} == {"clock"}
    assert parse() == parse("--public-url= --redis=", SKIPPY_ARCHIVE="") == ProcessConfig()


def test_a_flag_wins_over_its_variable_and_lists_take_commas(parse):
    config = parse(
        "--port 1 --no-par --limit players=9,chat-length=5 --limit spectators=2",
        SKIPPY_PORT="2",
        SKIPPY_WORKERS="3",
        SKIPPY_TRUSTED_PROXY="10.0.0.7, 10.1.0.0/16",
        SKIPPY_ALLOW_ORIGIN="*",
    )
    assert config == ProcessConfig(
        port=1,
        par=False,
        limits=Limits(players=9, chat_length=5, spectators=2),
        workers=3,
        trusted_proxies=[ip_network("10.0.0.7"), ip_network("10.1.0.0/16")],
        allowed_origins=["*"],
    )


def test_a_stores_flag_wins_even_if_its_own_variable_says_the_same(parse):
    both = {"SKIPPY_DATA": "here", "SKIPPY_REDIS": "redis://127.0.0.1:1"}
    assert parse("--data here", **both) == ProcessConfig(data=Path("here"))
    assert parse("--redis redis://127.0.0.1:1", **both) == ProcessConfig(redis=both["SKIPPY_REDIS"])
    with pytest.raises(typer.BadParameter, match="SKIPPY_DATA or SKIPPY_REDIS, not both"):
        parse(**both)


@pytest.mark.parametrize("days", ["0", "nan", "inf"])
def test_an_error_names_the_variable_that_caused_it(parse, days):
    with pytest.raises(typer.BadParameter) as raised:
        parse(SKIPPY_RETENTION_DAYS=days)
    assert "SKIPPY_RETENTION_DAYS" in raised.value.format_message()
