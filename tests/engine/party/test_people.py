"""Who gets into a party, who may host it, and who may chat."""

import pytest

from engine.party import commands as cmd
from engine.party import events as ev
from engine.party import fold
from engine.party.state import LINES_KEPT, MOST_HOSTS, MOST_PEOPLE, SESSIONS_KEPT, Person
from engine.race import RaceLimits
from tests.support.party_story import PartyStory, line
from tests.support.story import T0, kinds


def test_only_an_invitation_makes_a_member():
    story = PartyStory("bo")
    story.arrive("cy", invited=False)
    members = [x for x in ("ada", "bo", "cy", "di", None) if story.party.ties(x).member]
    assert members == ["ada", "bo"]


def test_the_lock_stops_new_members_until_it_is_lifted():
    story = PartyStory("bo")
    story.when(cmd.Lock("ada"))
    story.arrive("bo", invited=False)
    story.arrive("cy")
    assert story.party.ties("bo").member and story.party.ties("cy").barred
    story.when(cmd.Lock("ada", False))
    story.arrive("cy")
    assert story.party.ties("cy").member


def test_a_player_is_connected_until_their_last_session_departs():
    story = PartyStory()
    for session in ("phone", "laptop"):
        story.arrive("bo", session=session)
    story.when(cmd.Depart("bo", "phone"))
    assert story.party.person("bo").sessions == ("laptop",)
    assert story.when(cmd.Depart("bo", "phone")) == story.when(cmd.Depart("cy", "phone")) == []


def test_sessions_that_never_departed_do_not_pile_up():
    story = PartyStory()
    for number in range(SESSIONS_KEPT + 3):
        story.arrive("bo", session=str(number))
    assert story.party.person("bo").sessions == tuple(map(str, range(3, SESSIONS_KEPT + 3)))


def test_a_ban_disconnects_and_keeps_out_until_it_is_lifted():
    story = PartyStory()
    story.arrive("bo", session="phone")
    story.when(line("bo", "spam"))
    story.when(cmd.Ban("ada", "bo"))
    assert not story.party.person("bo").sessions and not story.party.visible_chat
    for command in (cmd.Arrive("bo", "Bo", True), line("bo", "more")):
        assert story.refused(command, "removed you") == "forbidden"
    story.when(cmd.Ban("ada", "bo", banned=False))
    assert story.party.ties("bo").member and len(story.party.visible_chat) == 1


@pytest.fixture
def ranks():
    """Bo and Cy are co-hosts, Di is a member, and Ed is a guest."""
    story = PartyStory("bo", "cy", "di")
    story.arrive("ed", invited=False)
    for cohost in ("bo", "cy"):
        story.when(cmd.NameCohost("ada", cohost))
    return story


@pytest.mark.parametrize("act", [cmd.Ban, cmd.Mute])
@pytest.mark.parametrize(
    ("player", "standing_in", "reaches"),
    [
        ("ada", False, {"bo", "cy", "di", "ed"}),
        ("bo", False, {"di", "ed"}),
        ("di", False, set()),
        ("di", True, {"ed"}),
        ("ed", True, set()),
    ],
)
def test_a_host_acts_only_on_those_of_lower_rank(ranks, act, player, standing_in, reaches):
    before = ranks.party
    for other in before.people:
        ranks.party, command = before, act(player, other, True, standing_in)
        if other in reaches:
            assert ranks.when(command)
        else:
            assert ranks.refused(command) in ("forbidden", "bad_request")


def test_only_the_owner_names_hosts(ranks):
    for command in (cmd.NameCohost("bo", "di"), cmd.NameCohost("bo", "cy", False)):
        assert ranks.refused(command, "owns the party") == "forbidden"
    assert ranks.refused(cmd.HandOver("bo", "di")) == "forbidden"
    assert ranks.refused(cmd.NameCohost("ada", "ada", False)) == "bad_request"
    assert ranks.refused(cmd.NameCohost("ada", "stranger")) == "not_found"


def test_handing_over_keeps_the_cohosts_and_leaves_the_old_owner_a_member(ranks):
    ranks.when(cmd.HandOver("ada", "cy"))
    assert ranks.party.hosts == ("cy", "bo")
    assert ranks.party.ties("ada").member
    assert ranks.refused(cmd.SetTitle("ada", "Mine")) == "forbidden"


def test_a_guest_who_is_named_host_becomes_a_member(ranks):
    ranks.when(cmd.NameCohost("ada", "ed"))
    assert ranks.party.ties("ed").member


def test_a_banned_cohost_loses_every_right(ranks):
    ranks.when(cmd.Ban("ada", "bo"))
    assert ranks.party.hosts == ("ada", "cy")
    assert ranks.refused(cmd.Lock("bo", standing_in=True)) == "forbidden"
    for command in (cmd.NameCohost("ada", "bo"), cmd.HandOver("ada", "bo")):
        assert ranks.refused(command, "can't be host") == "bad_request"


def test_a_guest_who_stands_in_can_lock_but_not_unlock(ranks):
    ranks.when(cmd.Lock("ed", standing_in=True))
    assert ranks.refused(cmd.Lock("ed", False, standing_in=True), "member") == "forbidden"


def test_a_muted_player_who_becomes_the_owner_can_speak(ranks):
    ranks.when(cmd.Mute("ada", "di"))
    assert ranks.refused(line("di", "hello"), "muted") == "forbidden"
    ranks.when(cmd.HandOver("ada", "di"))
    assert kinds(ranks.when(line("di", "hello"))) == [ev.Said]


def test_an_overlay_of_format_2_is_no_member():
    party = fold([ev.Arrived(T0, "screen", "", True, False, None)], PartyStory().party)
    assert party.overlays == {"screen": True} and "screen" not in party.people


def test_a_mute_keeps_the_lines_that_format_2_deleted():
    story = PartyStory("bo")
    story.when(line("bo", "hello"))
    assert fold([ev.Muted(T0, "bo", True)], story.party).chat == ()
    story.when(cmd.Mute("ada", "bo"))
    assert len(story.party.chat) == 1
    story.when(cmd.DeleteLines("ada", "bo"))
    assert story.party.chat == ()


def test_an_expelled_owners_party_goes_to_a_cohost_a_member_or_the_next_to_come():
    story = PartyStory("bo", "cy", "di")
    story.open_match()
    story.when(cmd.NameCohost("ada", "cy"))
    story.arrive("di", session="phone")
    for expelled, hosts in (("ada", ("cy",)), ("cy", ("di",)), ("di", ("bo",)), ("bo", ())):
        story.when(cmd.Expel(expelled))
        assert story.party.hosts == hosts and not story.party.ties(expelled).member
    story.arrive("guest", invited=False)
    story.arrive("ed")
    assert story.party.hosts == ("ed",)


def test_the_hosts_are_limited():
    others = [f"p{number}" for number in range(MOST_HOSTS)]
    story = PartyStory(*others)
    for player in others[:-1]:
        story.when(cmd.NameCohost("ada", player))
    assert story.refused(cmd.NameCohost("ada", others[-1])) == "limit"


def full_party(**absent):
    """A full party in which everyone is connected, except the owner and `absent`."""
    story = PartyStory()
    present = Person("Someone", member=True, sessions=("phone",))
    crowd = {f"p{number}": present for number in range(MOST_PEOPLE - 1 - len(absent))}
    story.party = story.party._replace(people=story.party.people | crowd | absent)
    return story


def test_a_full_party_forgets_guests_then_members_and_bans_last():
    story = full_party(
        banned=Person("B", banned_by="ada"),
        recent=Person("R", member=True, seen_at=2),
        long_gone=Person("L", member=True, seen_at=1),
        guest=Person("G", seen_at=3),
    )
    forgotten = [story.arrive(f"new{n}", session="phone")[0].player for n in range(4)]
    assert forgotten == ["guest", "long_gone", "recent", "banned"]
    assert story.arrive("late") == [] and len(story.party.people) == MOST_PEOPLE
    assert story.refused(line("late", "hello")) == "limit"


def test_a_guest_never_pushes_out_a_member_a_ban_or_a_mute():
    story = full_party(
        member=Person("M", member=True),
        banned=Person("B", banned_by="ada"),
        muted=Person("Q", muted=True),
    )
    assert story.arrive("guest", invited=False) == []


def test_titles_names_and_lines_are_cleaned():
    story = PartyStory()
    story.when(cmd.SetTitle("ada", " Friday\u202e  night "))
    story.when(cmd.Arrive("bo", "B\x1bo", invited=True))
    story.when(line("bo", "two\nlines"))
    party = story.party
    assert (party.title, party.person("bo").name) == ("Friday night", "Bo")
    assert party.chat[0].text == "two lines"
    story.when(cmd.SetTitle("ada", " "))
    assert story.party.title is None
    assert story.refused(line("bo", "\x00")) == "bad_request"


def test_a_key_counts_once_for_each_player():
    story = PartyStory("bo")
    for player in ("ada", "bo", "ada"):
        story.when(line(player, "hello", key="1"))
    assert [said.player for said in story.party.chat] == ["ada", "bo"]


def test_the_chat_rate_is_counted_for_each_player_over_a_minute():
    story = PartyStory("bo", limits=RaceLimits(chat_rate=2))
    for text in ("one", "two"):
        story.when(line("ada", text))
    story.now += 59_999
    assert story.refused(line("ada", "three")) == "rate_limited"
    assert story.when(line("bo", "three"))
    story.now += 1
    assert story.when(line("ada", "three"))


def test_the_count_of_lines_starts_again_with_each_match():
    story = PartyStory(limits=RaceLimits(chat_lines=1))
    story.when(line("ada", "one"))
    assert story.refused(line("ada", "two")) == "limit"
    story.open_match()
    assert story.when(line("ada", "two"))


def test_only_the_latest_lines_are_kept():
    story = PartyStory()
    for number in range(LINES_KEPT + 1):
        story.now += 1000
        story.when(line("ada", str(number)))
    assert [said.text for said in story.party.chat] == [*map(str, range(1, LINES_KEPT + 1))]
