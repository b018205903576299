"""A party's posted deals: who has yet to play one, how it is ranked, and when it closes."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from engine.outcome import NAMES_LISTED, Outcome, with_places
from engine.party import events as ev
from engine.party.state import Attempt, Party, PostedDeal
from engine.race.scoring.attempts import Figures
from engine.sentences import Sentence, say

# A host who plays before anyone has opened the link must not close the deal on them.
_FEWEST_TO_CLOSE_EARLY = 2


class Placed(NamedTuple):
    place: int
    player: str
    name: str
    attempt: Attempt
    figures: Figures


def awaits(party: Party, deal: PostedDeal, player: str) -> bool:
    """Whether this is a member who can still begin or finish an attempt."""
    person = party.person(player)
    return deal.is_open and person.member and not (person.is_out or deal.has_played(player))


def is_unsealed_for(party: Party, deal: PostedDeal, player: str) -> bool:
    """Whether the player may see the seed and the others' games: after playing, or once closed.

    Identities are free, so one that joined after the posting has to wait for the closing.
    """
    is_trusted = player in deal.early_members and not party.person(player).is_out
    return deal.closed is not None or (is_trusted and deal.has_played(player))


def ranking(party: Party, deal: PostedDeal) -> list[Placed]:
    """The attempts that count, best first. Once the deal has closed, its scores say which."""
    ended = {id: (x, x.figures) for id, x in deal.attempts.items() if x.figures}
    if deal.closed:
        places = [(score.place, score.player) for score in deal.closed.scores]
    else:
        rank_by = deal.posted.settings.rank_by
        orders = {
            player: figures.order(rank_by)
            for player, (attempt, figures) in ended.items()
            if not (attempt.void or party.person(player).expelled)
        }
        places = with_places(sorted(orders, key=orders.__getitem__), orders.__getitem__)
    return [
        Placed(place, player, party.person(player).name or ended[player][0].name, *ended[player])
        for place, player in places
    ]


def scores(party: Party, deal: PostedDeal) -> tuple[ev.Score, ...]:
    """As in a race: a point for taking part and one for each player beaten.

    A deal gives none if nobody brought home more than the card that is dealt there.
    """
    rows = ranking(party, deal)
    counts, places = any(row.figures.home > 1 for row in rows), [row.place for row in rows]
    return tuple(
        ev.Score(
            player,
            name,
            attempt.kind,
            place,
            points=counts * (1 + len(places) - bisect_right(places, place)),
            won=counts and place == 1 and (len(rows) > 1 or figures.status == "finished"),
        )
        for place, player, name, attempt, figures in rows
    )


def scores_without(given: tuple[ev.Score, ...], players: Collection[str]) -> tuple[ev.Score, ...]:
    """A closed deal's scores as if these players had not played. The others move up."""
    rest = [score for score in given if score.player not in players]
    places = [score.place for score in rest]
    return tuple(
        score._replace(
            place=1 + bisect_left(places, score.place),
            points=score.points and 1 + len(places) - bisect_right(places, score.place),
            won=score.won or (score.points > 0 and score.place == places[0] and len(rest) > 1),
        )
        for score in rest
    )


def outcome(party: Party, deal: PostedDeal) -> Outcome:
    """The deal must have closed."""
    assert deal.closed is not None
    rows = ranking(party, deal)
    winners = [score.player for score in deal.closed.scores if score.won]
    if deal.closed.cancelled:
        headline = say("outcome_deal_cancelled", "A host called the deal off")
    else:
        headline = _headline([row.name for row in rows if row.player in winners], len(rows))
    return Outcome(winners, [], headline, list(_reasons(deal, deal.closed)), {})


def _headline(names: Sequence[str], played: int) -> Sentence:
    if not played:
        return say("outcome_deal_unplayed", "Nobody played the deal")
    if not names:
        return say("outcome_deal_no_winner", "Nobody wins the deal")
    if len(names) == 1:
        return say("outcome_deal_won", "{name} wins the deal", name=names[0])
    if len(names) <= NAMES_LISTED:
        return say("outcome_deal_shared", "{names} share the deal", names=list(names))
    return say("outcome_deal_shared_by_many", "{count} players share the deal", count=len(names))


def _reasons(deal: PostedDeal, closed: ev.DealClosed) -> Iterator[Sentence]:
    if closed.cancelled:
        yield say("reason_deal_cancelled", "It does not count for the season.")
    elif deal.time_is_up:
        yield say("reason_deal_time_up", "Its deadline has passed.")
    else:
        yield say("reason_deal_all_played", "Everyone has played.")
    if closed.scores and not any(score.points for score in closed.scores):
        yield say("reason_deal_no_card_home", "Nobody brought a card home, so it gives no points.")


def due_at(party: Party) -> int | None:
    """The next deadline of a deal."""
    return min((deal.posted.closes_at for deal in party.deals if deal.is_open), default=None)


def due_event(party: Party, now: int) -> ev.Event | None:
    """What happens next by itself, if anything has by `now`."""
    for deal in (deal for deal in party.deals if not deal.closed):
        if deal.is_open and deal.posted.closes_at <= now:
            return ev.DealTimeUp(max(deal.posted.closes_at, party.at), deal.code)
        if _is_complete(party, deal):
            return ev.DealClosed(party.at, deal.code, scores(party, deal))
    return None


def _is_complete(party: Party, deal: PostedDeal) -> bool:
    if deal.time_is_up:
        # Attempts end at the deadline by themselves, and the server then reports each.
        return not any(attempt.is_under_way for attempt in deal.attempts.values())
    if any(awaits(party, deal, player) for player in party.people):
        return False
    return len(ranking(party, deal)) >= _FEWEST_TO_CLOSE_EARLY
