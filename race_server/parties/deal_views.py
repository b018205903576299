"""Turns a party's posted deals into the protocol's structs."""

from collections.abc import Mapping
from itertools import islice

from msgspec.structs import replace

from engine.game import commitment
from engine.party import Party, deals
from engine.party.state import MOST_ATTEMPTS, PostedDeal
from engine.race.scoring.attempts import order_in_words
from race_server.matches.views import settings_of
from race_server.protocol import deals as protocol
from race_server.protocol.attempts import AttemptRow
from race_server.protocol.state import Outcome, Sentence


def posted_deals(party: Party) -> list[protocol.PostedDeal]:
    """Without any seed or offer, so that every viewer can share them."""
    return [_posted_deal(party, deal) for deal in party.deals]


def for_viewer(
    party: Party, shared: list[protocol.PostedDeal], may: Mapping[str, list[str]]
) -> list[protocol.PostedDeal]:
    """`may` has the viewer's offers by deal."""
    return [
        replace(shown, may=own, seed=deal.posted.seed if "record" in own else None)
        for deal, shown in zip(party.deals, shared, strict=True)
        for own in [may.get(deal.code, [])]
    ]


def _posted_deal(party: Party, deal: PostedDeal) -> protocol.PostedDeal:
    posted = deal.posted
    points = {score.player: score.points for score in deal.closed.scores} if deal.closed else {}
    rows = [
        AttemptRow(place, player, name, *figures, x.kind, x.match, points=points.get(player))
        for place, player, name, x, figures in deals.ranking(party, deal)
    ]
    awaited = (player for player in party.people if deals.awaits(party, deal, player))
    under_way = {player: x.match for player, x in deal.attempts.items() if x.is_under_way}
    return protocol.PostedDeal(
        deal=deal.code,
        posted_at=posted.at,
        closes_at=posted.closes_at,
        closed=deal.closed is not None,
        settings=settings_of(posted.settings),
        goals={player: goal for player, goal in posted.goals if goal},
        commitment=commitment(posted.seed),
        seed=None,
        rows=rows,
        waiting_for=[
            protocol.YetToPlay(player, party.person(player).name, under_way.get(player))
            for player in islice(awaited, MOST_ATTEMPTS if deal.is_open else 0)
        ],
        order=Sentence.of(order_in_words(posted.settings.rank_by, handicaps=bool(posted.goals))),
        outcome=Outcome.of(deals.outcome(party, deal)) if deal.closed else None,
        may=[],
    )
