"""What has happened in a party while a member was away."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.outcome import NAMES_LISTED
from engine.party import events as ev
from engine.party.state import HAPPENINGS_KEPT, Absence, Happening, Party, Person
from engine.race.settings import MINUTE_MS
from engine.sentences import Sentence, say

# A reload or a lost connection is no new visit, unless something has happened meanwhile.
_SHORT_BREAK = 10 * MINUTE_MS
_MOST_TOLD = 12


class Item(NamedTuple):
    """`match` is the race that it tells of."""

    at: int
    sentence: Sentence
    match: str | None = None


def noted(before: Party, after: Party, event: ev.Event) -> Party:
    """The state `after` the event, with what its news will need."""
    if isinstance(event, ev.Arrived | ev.Departed):
        after = _with_absence(after, event, before.person(event.player))
    if happening := _happening(before, after, event):
        return after._replace(happenings=(*after.happenings, happening)[-HAPPENINGS_KEPT:])
    return after


def _happening(before: Party, after: Party, event: ev.Event) -> Happening | None:
    match event:
        case ev.MatchClosed() if event.scores:
            return Happening(event.at, "raced", _winner(event.scores), event.match)
        case ev.DealPosted():
            return Happening(event.at, "posted", event.player)
        case ev.AttemptEnded() if event.figures and not event.void:
            return Happening(event.at, "played", event.player)
        case ev.DealClosed() if event.scores:
            return Happening(event.at, "closed", _winner(event.scores))
        case ev.SeasonBegun():
            is_ended = after.season.number > before.season.number
            champions = after.past_seasons[-1].champions if is_ended else ()
            return Happening(event.at, "season", champions[0].player if len(champions) == 1 else "")
        case ev.Arrived(member=True) if event.name and not before.person(event.player).member:
            return Happening(event.at, "joined", event.player)
        case _:
            return None


def _winner(scores: Sequence[ev.Score]) -> str:
    """Empty unless one player won, and not as part of a team."""
    winners = [score for score in scores if score.won]
    return winners[0].player if len(winners) == 1 and not winners[0].team else ""


def _with_absence(party: Party, event: ev.Arrived | ev.Departed, was: Person) -> Party:
    person = party.person(event.player)
    has_joined = person.member and not was.member
    if has_joined or (was.sessions and not person.sessions):
        person = person._replace(left_at=event.at)
    elif person.sessions and not was.sessions:
        latest = max((x[-1].at for x in (party.happenings, party.chat) if x), default=0)
        if latest > was.left_at or event.at >= was.left_at + _SHORT_BREAK:
            person = person._replace(absence=Absence(was.left_at, event.at))
    if person is party.person(event.player):
        return party
    return party._replace(people={**party.people, event.player: person})


def absence_of(party: Party, player: str, now: int) -> Absence:
    """The time since a member left, or for one who is there, their last time away."""
    person = party.person(player)
    if not person.member:
        return Absence(now, now)
    return person.absence if person.sessions else Absence(person.left_at, max(now, party.at))


def news(party: Party, player: str, now: int) -> list[Item]:
    """The latest first. Their own doings are left out, and what repeats is told once."""
    since, until = absence_of(party, player, now)
    missed = [each for each in party.happenings if since < each.at <= until]
    items = [*_results(party, missed), *_doings(party, player, missed)]
    said = [x.at for x in party.visible_chat if since < x.at <= until and x.player != player]
    if said:
        told = say("news_chat", "New lines in the chat: {count}.", count=len(said))
        items.append(Item(said[-1], told))
    return sorted(items, key=lambda item: -item.at)[:_MOST_TOLD]


def _name(party: Party, player: str) -> str:
    """Empty for a bot of the server's, and for anyone who is forgotten, kicked or banned."""
    person = party.person(player)
    return "" if person.is_out else person.name


def _results(party: Party, missed: Sequence[Happening]) -> Iterator[Item]:
    races = [each for each in missed if each.kind == "raced"]
    if races:
        name, count = _name(party, races[-1].player), len(races)
        yield Item(races[-1].at, _races(name, count), races[-1].match)
    for each in missed:
        name = _name(party, each.player)
        if each.kind == "closed" and name:
            yield Item(each.at, say("news_deal_won", "{name} won a posted deal.", name=name))
        elif each.kind == "closed":
            yield Item(each.at, say("news_deal_closed", "A posted deal closed."))
        elif each.kind == "season" and name:
            told = say("news_season_won", "{name} won the season, and a new one began.", name=name)
            yield Item(each.at, told)
        elif each.kind == "season":
            yield Item(each.at, say("news_season", "A new season began."))


def _races(winner: str, count: int) -> Sentence:
    if count > 1 and winner:
        return say(
            "news_races_won",
            "{count} races were played, and {name} won the last.",
            count=count,
            name=winner,
        )
    if count > 1:
        return say("news_races", "{count} races were played.", count=count)
    if winner:
        return say("news_race_won", "{name} won a race.", name=winner)
    return say("news_race", "A race was played.")


def _doings(party: Party, viewer: str, missed: Sequence[Happening]) -> Iterator[Item]:
    for kind, tell in (("posted", _posted), ("played", _played), ("joined", _joined)):
        others = (x for x in missed if x.kind == kind and x.player != viewer)
        if done := [each for each in others if _name(party, each.player)]:
            doers = dict.fromkeys(each.player for each in done)
            yield Item(done[-1].at, tell([_name(party, player) for player in doers]))


def _posted(names: list[str]) -> Sentence:
    return say("news_posted", "{names} posted a deal.", names=names)


def _played(names: list[str]) -> Sentence:
    if len(names) > NAMES_LISTED:
        return say("news_many_played", "{count} people played a posted deal.", count=len(names))
    return say("news_played", "{names} played a posted deal.", names=names)


def _joined(names: list[str]) -> Sentence:
    if len(names) > NAMES_LISTED:
        return say("news_many_joined", "{count} people joined the party.", count=len(names))
    return say("news_joined", "{names} joined the party.", names=names)
