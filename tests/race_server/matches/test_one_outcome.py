"""However a race went, every viewer and every channel is told the same."""

import json

import msgspec
import pytest

from engine.party.table import scores
from engine.race import outcome, read_record, view, write_record
from engine.race.events import REVISION
from engine.race.scoring.results import results
from race_server.admin.moderation.edits import Edits
from race_server.club import entry_codec
from race_server.club.results import result_of
from race_server.matches import views
from race_server.protocol.state import Outcome
from race_server.solving.record_files import Upload, judged
from race_server.support.spreadsheet import csv_rows
from race_server.webhooks.discord import DiscordReceiver
from race_server.webhooks.events import of_match
from tests.engine.race.test_properties import PLAYERS, random_story
from tests.support.story import racing, reach


@pytest.mark.parametrize("revision", range(1, REVISION + 1))
def test_all_are_told_the_same_winner_of_any_race(revision):
    headlines = set()
    for seed in range(40):
        story = random_story(seed, revision)
        race, text = story.race, write_record(story.log)[0]
        told = outcome(race)
        sent = Outcome.of(told)
        headlines.add(told.headline.key)
        assert outcome(read_record(text)) == told
        assert told.winners or told.reasons or len(race.seats) == 1, "no winner, and no reason"
        pushed = views.finished(race, story.now)
        assert pushed.outcome == sent
        assert [row.player for row in pushed.standings if row.won] == told.winners
        assert [row.team for row in pushed.teams or () if row.won] == told.winning_teams
        for viewer in (*PLAYERS, None):
            state = views.match_state(race, view.sight(race, viewer, story.now), story.now, 0)
            assert (state.outcome, state.players) == (sent, pushed.standings)
        plain = msgspec.to_builtins(sent)
        assert json.loads(judged(Upload(text.encode(), False, len(text))))["outcome"] == plain
        if race.info.started and race.seats:
            assert [*of_match(race)][-1].data["outcome"] == plain
            assert [x.won for x in scores(race)] == [x.won for x in pushed.standings]
            stored = entry_codec.decode(entry_codec.encode(result_of(race)))
            history = results({each.player: earned for each, earned in stored.worths()})
            # A history names nobody, and no race of revision 1 had teams.
            for player, result in history.items() if revision > 1 or not race.info.teams else ():
                assert told.results[player].key.startswith(result.key)
    assert len(headlines) >= 5


def test_a_waiting_post_has_the_headline_and_loses_an_erased_name():
    story = racing(goal=2, grace=0, public=True)
    reach(story, bo=2)
    event = [*of_match(story.race)][-1]
    discord = DiscordReceiver("https://discord.invalid/hook")
    assert b"Bo wins" in discord.post(event, "link", story.now).body
    scrubbed = Edits({"bo": "Erased"}, {"bo"}, (), {}, {"Bo"}, ()).in_webhook(event)
    assert b"Bo" not in msgspec.json.encode(scrubbed.data)
    assert b"Erased" in discord.post(scrubbed, "link", story.now).body


def test_a_name_in_a_result_is_no_formula_in_a_spreadsheet():
    assert csv_rows(("name", "result"), [("Bo", "Stopped by a;=1")]) == "Bo,Stopped by a;'=1\r\n"
