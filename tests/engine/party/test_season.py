"""A party's season, its champions, and the news for those who were away."""

from random import Random

from engine.party import commands as cmd
from engine.party import events as ev
from engine.party import fold
from engine.party.news import news
from engine.party.season import has_totals, standings
from engine.party.state import NIGHT
from tests.support.party_story import PartyStory, line

WEEK = 21 * NIGHT


def points(story):
    return [(row.player, row.points) for row in standings(story.party)]


def evening(story, *races):
    story.now += WEEK
    for order in races:
        story.race(*order.split())


def told(story, player):
    return [item.sentence.text for item in news(story.party, player, story.now)]


def test_a_season_outlasts_the_evenings_table():
    story = PartyStory("bo", "cy")
    evening(story, "ada bo cy", "bo ada cy")
    evening(story, "cy bo")
    assert story.party.counted == 1
    assert points(story) == [("bo", 6), ("ada", 5), ("cy", 4)]


def test_someone_who_misses_one_evening_in_four_can_still_win():
    story = PartyStory("bo", "cy")
    evening(story, "bo cy", "bo cy")
    for _ in range(2):
        evening(story, "ada bo cy", "ada bo cy")
    assert points(story)[:2] == [("ada", 12), ("bo", 12)]
    evening(story, "ada bo cy")
    rows = [(row.player, row.points, row.dropped) for row in standings(story.party)]
    assert rows == [("ada", 15, 0), ("bo", 12, 2), ("cy", 6, 1)]


def test_the_totals_are_each_players_best_evenings_and_never_fall():
    dice, story, players = Random(28), PartyStory("bo", "cy", "di"), ["ada", "bo", "cy", "di"]
    evenings, before = [], {}
    for held in range(1, 14):
        races = [dice.sample(players, dice.randint(2, 4)) for _ in range(dice.randint(1, 3))]
        evening(story, *map(" ".join, races))
        evenings.append({x: sum(len(r) - r.index(x) for r in races if x in r) for x in players})
        for player, total in points(story):
            assert total == sum(sorted(each[player] for each in evenings)[held // 4 :])
            assert total >= before.get(player, 0)
        before = dict(points(story))


def test_bots_give_no_points_and_a_guest_is_listed_once_a_member():
    story = PartyStory("bo")
    story.arrive("guest", invited=False)
    evening(story, "ada bot-Pip")
    assert points(story) == [] and not has_totals(story.party)
    evening(story, "ada bot-Pip guest bo")
    assert points(story) == [("ada", 3), ("bo", 1)] and story.party.season.evenings == 1
    story.arrive("guest")
    assert points(story) == [("ada", 3), ("guest", 2), ("bo", 1)]


def test_a_host_starts_a_new_season_and_its_champions_stay():
    story = PartyStory("bo")
    assert story.when(cmd.BeginSeason("ada")) == []
    evening(story, "bo ada")
    assert story.refused(cmd.BeginSeason("bo")) == "forbidden"
    story.when(cmd.NameCohost("ada", "bo"))
    story.when(cmd.BeginSeason("bo"))
    assert story.when(cmd.BeginSeason("bo")) == [] and points(story) == []
    story.race("ada", "bo")
    story.race("bo", "ada")
    story.when(cmd.BeginSeason("ada"))
    past = [(x.number, [c.name for c in x.champions], x.points) for x in story.party.past_seasons]
    assert past == [(1, ["Bo"], 2), (2, ["Ada", "Bo"], 3)]
    assert story.party.season.number == 3 and has_totals(story.party)


def test_a_race_that_is_made_void_changes_a_past_champion():
    story = PartyStory("bo")
    evening(story, "bo ada", "bo ada", "ada bo")
    story.when(cmd.BeginSeason("ada"))
    voided = [
        ev.MatchClosed(x.at, x.match, ())
        if isinstance(x, ev.MatchClosed) and x.match != "MATCH2"
        else x
        for x in story.log
    ]
    assert [x.player for x in fold(voided).past_seasons[0].champions] == ["ada"]


def test_a_kicked_player_is_hidden_and_comes_back_under_their_latest_name():
    story = PartyStory("bo")
    evening(story, "bo ada")
    story.when(cmd.Rename("bo", "Bob"))
    story.when(cmd.Ban("ada", "bo"))
    assert [(row.place, row.name) for row in standings(story.party)] == [(1, "Ada")]
    story.when(cmd.Ban("ada", "bo", banned=False))
    assert [(row.place, row.name) for row in standings(story.party)] == [(1, "Bob"), (2, "Ada")]


def test_the_news_is_of_the_last_absence_and_outlasts_a_reload():
    story = PartyStory("bo")
    story.arrive("cy", session="first")
    evening(story, "cy ada")
    story.when(cmd.Depart("cy", "first"))
    assert told(story, "cy") == []
    evening(story, "ada bo", "bo ada")
    for happen in cmd.BeginSeason("ada"), line("bo", "hi"), cmd.Arrive("di", "Di", True):
        story.now += 1
        story.when(happen)
    missed = [
        "Di joined the party.",
        "New lines in the chat: 1.",
        "Ada won the season, and a new one began.",
        "2 races were played, and Bo won the last.",
    ]
    assert told(story, "cy") == missed and told(story, "di") == told(story, "stranger") == []

    story.arrive("cy", session="second")
    story.now += 1
    story.race("cy", "bo")
    story.when(cmd.Depart("cy", "second"))
    story.now += 1000
    story.arrive("cy", session="reloaded")
    assert told(story, "cy") == missed
    story.when(cmd.Depart("cy", "reloaded"))
    story.now += WEEK
    story.arrive("cy", session="next week")
    assert told(story, "cy") == []


def test_the_news_is_not_dated_by_someone_whom_it_leaves_out():
    story = PartyStory("bo")
    story.now += 1
    story.when(cmd.Arrive("di", "Di", True))
    came_at = story.now
    story.now += 1000
    story.when(cmd.Arrive("ed", "Ed", True))
    story.when(cmd.Ban("ada", "ed"))
    (item,) = news(story.party, "bo", story.now)
    assert (item.sentence.text, item.at) == ("Di joined the party.", came_at)
