"""One match after another, and the table that they add up to."""

from engine.party import commands as cmd
from engine.party.state import MATCHES_KEPT
from engine.party.table import add_up, add_up_teams, scores, with_names
from engine.race import Settings
from engine.race.commands import ChooseTeam, End
from tests.support.party_story import PartyStory
from tests.support.story import LINE, Story, moves_to, paced, racing, reach, scripted

HOUR = 3_600_000


def rows(story):
    return add_up([match.scores for match in story.party.counted_matches])


def points(story):
    return [(row.player, row.points) for row in rows(story)]


def test_two_who_ask_for_the_next_match_open_only_one():
    story = PartyStory()
    story.open_match()
    assert story.open_match() == []
    assert story.when(cmd.CloseMatch("OTHER2", ())) == []
    story.when(cmd.CloseMatch("MATCH0", ()))
    assert story.when(cmd.OpenMatch(0, "LATE22", None, Settings(), ())) == []
    story.open_match()
    assert (story.party.match, story.party.opened, story.party.played) == ("MATCH1", 2, ())


def test_the_table_goes_by_points_then_wins_and_shares_a_tie():
    story = PartyStory()
    story.race("ada", "bo", "cy")
    story.race("cy", "bo", "ada")
    story.race("di")
    assert [(row.place, row.player, row.points, row.wins, row.places) for row in rows(story)] == [
        (1, "ada", 4, 1, [1, 3, None]),
        (1, "cy", 4, 1, [3, 1, None]),
        (3, "bo", 4, 0, [2, 2, None]),
        (4, "di", 1, 1, [None, None, 1]),
    ]


def test_a_race_after_eight_quiet_hours_begins_a_new_table():
    story = PartyStory()
    story.race("ada", "bo")
    story.now += 8 * HOUR - 1
    story.race("ada", "bo")
    assert points(story) == [("ada", 4), ("bo", 2)]
    story.now += 8 * HOUR
    story.race("bo", "ada")
    assert points(story) == [("bo", 2), ("ada", 1)] and len(story.party.played) == 3


def test_a_series_outlasts_a_night_and_the_next_starts_from_nothing():
    story = PartyStory(rounds=2)
    story.race("ada", "bo", series="PARTY2")
    story.race(series="PARTY2")
    assert not story.party.series_is_over
    story.now += 24 * HOUR
    story.race("ada", "bo", series="PARTY2")
    assert story.party.series_is_over and points(story) == [("ada", 4), ("bo", 2)]
    story.open_match(series="SECOND")
    assert not story.party.series_is_over and points(story) == []


def test_only_the_latest_matches_are_kept():
    story = PartyStory()
    for _ in range(MATCHES_KEPT + 5):
        story.race("ada")
    assert points(story) == [("ada", MATCHES_KEPT)] and story.party.played[0].match == "MATCH5"


def test_the_table_shows_the_name_that_a_player_last_came_by():
    story = PartyStory("bo")
    story.race("bo", "cy")
    story.when(cmd.Arrive("bo", "Bob", invited=True))
    assert [row.name for row in with_names(story.party, rows(story))] == ["Bob", "Cy"]


def test_a_match_that_never_started_scores_nothing():
    match = racing(countdown=5)
    match.when(End("ada"))
    assert scores(match.race) == ()


def won_by_ada(kind, *newcomers):
    """The scores of a race against rivals who are all called Sam, and finish in this order."""
    match = Story("ada", goal=2)
    for every, newcomer in enumerate(newcomers, 2000):
        script = paced(LINE[: moves_to(2)], every)
        match.when(scripted(newcomer, script, kind)._replace(name="Sam"))
    reach(match.start(), ada=2)
    return scores(match.race)


def test_a_bot_keeps_its_row_although_its_id_changes():
    table = add_up([won_by_ada("bot", "bot-1"), won_by_ada("bot", "bot-2")])
    assert [(row.name, row.places) for row in table] == [("Ada", [1, 1]), ("Sam", [2, 2])]


def test_ghosts_with_one_name_do_not_pool_their_points():
    table = add_up([won_by_ada("ghost", "ghost-1", "ghost-2", "ghost-3")] * 2)
    assert [(row.name, row.points, row.places) for row in table] == [
        ("Ada", 8, [1, 1]),
        ("Sam", 6, [2, 2]),
        ("Sam", 4, [3, 3]),
        ("Sam", 2, [4, 4]),
    ]
    assert len({row.player for row in table}) == 4


def test_a_team_keeps_its_points_whoever_plays_for_it():
    def won_for_team_2(winner, loser):
        match = Story("ada", "bo", teams=2, goal=2, grace=0)
        for player, team in ((winner, 2), (loser, 1)):
            match.when(ChooseTeam("ada", player, team))
        reach(match.start(), **{winner: 2})
        return scores(match.race)

    table = add_up_teams([won_for_team_2("ada", "bo"), won_for_team_2("bo", "ada")])
    assert [(row.team, row.points, row.wins) for row in table] == [(2, 4, 2), (1, 2, 0)]


def test_a_ghost_has_one_id_in_the_race_and_in_the_table():
    match = Story("ada", goal=2)
    match.add("ghost-a25b", paced(LINE[: moves_to(2)], every=1000), kind="ghost")
    reach(match.start(), ada=2)
    assert {row.player for row in add_up([scores(match.race)])} == {*match.info.seat_numbers}
