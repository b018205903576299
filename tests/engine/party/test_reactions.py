from itertools import count

from engine.party import commands as cmd
from engine.party.reactions import wait_to_react
from tests.support.party_story import PartyStory

KEYS = map(str, count())


def wow(player, seated=True, key=None):
    return cmd.React(player, "MATCH0", "wow", key or next(KEYS), seated)


def test_a_person_reacts_five_times_in_ten_seconds_and_a_repeat_counts_once():
    story = PartyStory("bo")
    assert story.when(wow("bo", key="first")) and not story.when(wow("bo", key="first"))
    story.now += 4000
    for _ in range(4):
        story.when(wow("bo"))
    assert story.refused(wow("bo")) == "rate_limited"
    assert wait_to_react(story.party, wow("bo"), story.now) == 6000
    story.now += 6000
    assert story.when(wow("bo")) and len(story.party.reactions) == 5


def test_a_crowd_is_limited_as_a_whole_and_does_not_silence_the_players():
    crowd = [f"fan{n}" for n in range(31)]
    story = PartyStory(*crowd)
    for fan in crowd[:-1]:
        story.when(wow(fan, seated=False))
    assert story.refused(wow(crowd[-1], seated=False)) == "rate_limited"
    assert story.when(wow("ada"))


def test_one_reaction_of_a_spectators_reaches_the_racers_in_ten_seconds():
    story, reached = PartyStory("bo"), []
    for _ in range(6):
        reached += [event.reaches_racers for event in story.when(wow("bo", seated=False))]
        story.now += 3000
    assert reached == [True, False, False, False, True, False]


def test_the_muted_and_the_banned_cannot_react():
    story = PartyStory("bo", "cy")
    story.when(cmd.Mute("ada", "bo"))
    story.when(cmd.Ban("ada", "cy"))
    assert story.refused(wow("bo"), "muted") == story.refused(wow("cy"), "removed") == "forbidden"
