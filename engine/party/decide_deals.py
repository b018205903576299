"""Decides the commands about a party's posted deals."""

from engine.party import commands as cmd
from engine.party import events as ev
from engine.party.decide_host import require_host
from engine.party.state import MOST_ATTEMPTS, MOST_OPEN_DEALS, Party, PostedDeal
from engine.race.decide.handicaps import require_possible_goals
from engine.race.settings import DAY, milliseconds
from engine.refusal import Refusal

MOST_DAYS_OPEN = 90


def post(party: Party, command: cmd.PostDeal, at: int) -> list[ev.Event]:
    require_host(party, command.player)
    if party.deal(command.deal):
        return []
    if not party.opened:
        raise Refusal("forbidden", "tournament_has_no_deals", "a tournament has no posted deals")
    if not at < command.closes_at <= at + milliseconds(MOST_DAYS_OPEN * DAY):
        raise Refusal(
            "bad_request",
            "deal_deadline",
            "a deal's deadline must be in the future, and within {most} days",
            most=MOST_DAYS_OPEN,
        )
    if sum(not deal.revealed for deal in party.deals) >= MOST_OPEN_DEALS:
        raise Refusal(
            "limit", "too_many_deals", "a party has {most} open deals at most", most=MOST_OPEN_DEALS
        )
    if any(player not in party.people for player, _ in command.goals):
        raise Refusal("not_found", "not_in_party", "that player is not in this party")
    require_possible_goals(command.goals)
    return [ev.DealPosted(at, *command)]


def cancel(party: Party, command: cmd.CancelDeal, at: int) -> list[ev.Event]:
    require_host(party, command.player)
    deal = named_deal(party, command.deal)
    if deal.closed and deal.closed.cancelled:
        return []
    _require_open(deal, at)
    return [ev.DealClosed(at, deal.code, (), cancelled=True)]


def open_attempt(party: Party, command: cmd.OpenAttempt, at: int) -> list[ev.Event]:
    deal, player = named_deal(party, command.deal), command.player
    earlier = deal.attempts.get(player)
    if earlier and (earlier.figures or earlier.number >= command.number):
        return []
    _require_open(deal, at)
    if not party.ties(player).member:
        raise Refusal("forbidden", "deal_for_members", "only the party's members can play its deal")
    if not earlier and len(deal.attempts) >= MOST_ATTEMPTS:
        raise Refusal(
            "limit", "deal_full", "a posted deal takes {most} players at most", most=MOST_ATTEMPTS
        )
    return [ev.AttemptOpened(at, *command, party.person(player).name)]


def end_attempt(party: Party, command: cmd.EndAttempt, at: int) -> list[ev.Event]:
    """A report that comes twice, or after the deal has closed, changes nothing.

    As in a race, the game of someone who is removed before its end counts for nothing.
    """
    deal = party.deal(command.deal)
    attempt = deal.attempts.get(command.player) if deal and not deal.closed else None
    is_awaited = attempt and attempt.is_under_way and attempt.match == command.match
    is_removed = party.person(command.player).banned_by is not None
    return [ev.AttemptEnded(at, *command, void=is_removed)] if is_awaited else []


def reveal(party: Party, command: cmd.RevealDeal, at: int) -> list[ev.Event]:
    deal = party.deal(command.deal)
    return [ev.DealRevealed(at, deal.code)] if deal and deal.closed and not deal.revealed else []


def named_deal(party: Party, code: str) -> PostedDeal:
    if (deal := party.deal(code)) is None:
        raise Refusal("not_found", "unknown_deal", "this party has no such deal")
    return deal


def _require_open(deal: PostedDeal, at: int) -> None:
    if not deal.is_open or at >= deal.posted.closes_at:
        raise Refusal("wrong_phase", "deal_closed", "this deal has closed")
