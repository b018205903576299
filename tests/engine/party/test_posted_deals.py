"""When a posted deal closes, and what it scores."""

import pytest

from engine.party import catch_up, deals, fold
from engine.party import commands as cmd
from engine.party.state import CLOSED_DEALS_KEPT, MOST_OPEN_DEALS
from engine.race import Settings
from engine.race.scoring.attempts import Figures
from tests.support.party_story import PartyStory

WEEK = 7 * 86_400_000


class Week(PartyStory):
    def __init__(self, *members, **settings):
        super().__init__(*members)
        self.open_match()
        self.when(self.posting("DEAL", **settings))

    def when(self, command):
        events = super().when(command)
        return events + self.wait(0)

    def wait(self, milliseconds):
        self.now += milliseconds
        self.party, events = catch_up(self.party, self.now)
        self.log += events
        return events

    def posting(self, code, **settings):
        return cmd.PostDeal("ada", code, "seed", Settings(**settings), (), self.now + WEEK)

    def begin(self, player, number=0):
        return self.when(cmd.OpenAttempt(player, "DEAL", f"{player}{number}", number))

    def play(self, player, home=104, goal=104, moves=200, seconds=300, penalty=0):
        self.begin(player)
        status, time = ("finished", seconds * 1000) if home >= goal else ("resigned", None)
        figures = Figures(status, home, goal, moves, time, seconds * 1000, penalty)
        return self.when(cmd.EndAttempt(player, "DEAL", f"{player}0", figures))

    @property
    def deal(self):
        return self.party.deal("DEAL")

    @property
    def scores(self):
        assert fold(self.log) == self.party
        closed = self.deal.closed
        return closed and [(x.player, x.place, x.points, x.won) for x in closed.scores]


def test_equal_results_share_a_place_and_a_handicap_counts_by_its_share():
    week = Week("bo", "cy", "di", "eve")
    week.play("ada", seconds=290, penalty=10_000)
    week.play("bo", home=52, goal=52)
    week.play("cy", home=60)
    week.play("di", home=20, goal=26)
    assert week.scores is None
    week.play("eve", seconds=301)
    assert week.scores == [
        ("ada", 1, 4, True),
        ("bo", 1, 4, True),
        ("eve", 3, 3, False),
        ("di", 4, 2, False),
        ("cy", 5, 1, False),
    ]
    assert deals.outcome(week.party, week.deal).headline.text == "Ada and Bo share the deal"


@pytest.mark.parametrize(("rank_by", "winner"), [("time", "ada"), ("moves", "bo")])
def test_the_settings_say_what_wins(rank_by, winner):
    week = Week("bo", rank_by=rank_by)
    week.play("ada", moves=200, seconds=100)
    week.play("bo", moves=150, seconds=900)
    assert week.scores[0] == (winner, 1, 2, True)


@pytest.mark.parametrize("removal", [cmd.Ban("ada", "cy"), cmd.Expel("cy")])
def test_it_waits_for_a_newcomer_but_not_for_one_who_was_removed(removal):
    week = Week("bo")
    week.play("ada")
    week.arrive("cy")
    week.arrive("guest", invited=False)
    assert week.refused(cmd.OpenAttempt("guest", "DEAL", "M", 0)) == "forbidden"
    week.play("bo")
    week.begin("cy")
    assert week.scores is None
    week.when(removal)
    assert len(week.scores) == 2
    assert week.play("cy") == []


def test_a_latecomer_sees_the_deal_only_once_it_has_closed():
    week = Week("bo")
    week.arrive("cy")
    week.play("ada")
    week.play("cy")
    assert [x for x in week.party.people if deals.is_unsealed_for(week.party, week.deal, x)] == [
        "ada"
    ]
    week.wait(WEEK)
    assert deals.is_unsealed_for(week.party, week.deal, "cy")


def test_a_party_of_one_waits_for_the_deadline():
    week = Week()
    week.play("ada")
    assert (week.scores, deals.due_at(week.party)) == (None, week.now + WEEK)
    week.wait(WEEK)
    assert (week.scores, deals.due_at(week.party)) == ([("ada", 1, 1, True)], None)
    assert week.wait(WEEK) == []


def test_at_the_deadline_it_waits_to_hear_of_the_attempts_that_are_open():
    week = Week("bo", "cy")
    week.begin("bo")
    week.wait(WEEK)
    assert week.scores is None
    assert week.refused(cmd.OpenAttempt("cy", "DEAL", "M", 0)) == "wrong_phase"
    assert week.refused(cmd.CancelDeal("ada", "DEAL")) == "wrong_phase"
    week.when(cmd.EndAttempt("bo", "DEAL", "bo0", None))
    assert week.scores == []


def test_only_an_unused_lobby_is_replaced():
    week = Week("bo", "cy")
    week.begin("bo")
    assert week.begin("bo") == []
    assert week.begin("bo", number=1)
    assert week.when(cmd.EndAttempt("bo", "DEAL", "bo0", None)) == []
    week.play("ada")
    assert week.begin("ada", number=1) == []


def test_a_party_keeps_few_deals_and_never_drops_an_open_one():
    week = Week()
    for code in map(str, range(30)):
        week.when(week.posting(code))
        week.when(cmd.CancelDeal("ada", code))
        week.when(cmd.RevealDeal(code))
    assert len(week.party.deals) == CLOSED_DEALS_KEPT + 1 and week.deal.is_open
    for code in range(1, MOST_OPEN_DEALS):
        week.when(week.posting(f"open {code}"))
    assert week.refused(week.posting("more")) == "limit"


def test_a_game_counts_unless_its_player_was_removed_before_its_end():
    week = Week("ada", "bo", "cy", "di")
    week.play("bo")
    week.begin("cy")
    for player in ("bo", "cy"):
        week.when(cmd.Ban("ada", player, True))
    week.play("cy", seconds=100)
    assert [row.player for row in deals.ranking(week.party, week.deal)] == ["bo"]
