"""Decides what a viewer may see of a match: its boards, its seed, its chat and its party."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, Protocol

from engine.game import Card
from engine.race.events import Created, Event, Origin, Said
from engine.race.run import Run
from engine.race.settings import Settings, day_ends_at, milliseconds
from engine.race.state import Race
from engine.refusal import Refusal

# An attempt at the daily deal that begins just before midnight has ended by this much later.
_LAST_ATTEMPT = milliseconds(21 * 60)
_CARDS_AHEAD = 3


class Ties(NamedTuple):
    """Where a viewer stands with a match's party.

    One who is `invited` has shown the party's own code, and one who is `barred` is banned or locked
    out. Anyone who has been in one of its matches is `known`. A party with an overlay code tells
    its matches' codes to overlays, so those codes stop being invites. An attempt at a posted deal
    is `unsealed` for those whom the party lets see that deal before its deadline.
    """

    member: bool = False
    invited: bool = False
    barred: bool = False
    known: bool = False
    overlay: bool = False
    match_codes_invite: bool = True
    unsealed: bool = False


class PartyLine(Protocol):
    """A line of a party's chat. `public_in` is the match whose guests may hear it."""

    @property
    def player(self) -> str: ...

    @property
    def public_in(self) -> str | None: ...


class Sight(NamedTuple):
    """What a viewer sees beyond the public state and their own board.

    `boards` is the refusal for asking to see other players' boards, or None if that is allowed.
    `deal` is the same for the seed, and for what gives it away: the record, the review and ghosts.
    Spectators see boards as late as `engine.race.delay` says.
    `match_closed` is the refusal for asking to see the match at all.

    A viewer who is `inside` the party may have its code, its series, its chat and its later
    matches. Anyone else is a guest of this one match, and gets only its public chat. A `seated`
    guest also gets the chat of the party's other public matches, so it carries on in a rematch.
    """

    match: str
    viewer: str | None
    inside: bool
    seated: bool
    known: bool
    overlay: bool
    match_closed: Refusal | None
    boards: Refusal | None = None
    deal: Refusal | None = None

    def hears(self, line: PartyLine) -> bool:
        if self.overlay:
            return False
        if self.inside or line.player == self.viewer:
            return True
        return line.public_in is not None and (self.seated or line.public_in == self.match)

    def leads_to(self, following: Settings) -> bool:
        """Whether the viewer may have the code of a later match that has these settings."""
        return self.inside or (self.known and following.public)

    def origin(self, origin: Origin) -> Origin:
        return origin if self.inside or origin.kind != "series" else origin._replace(ref=None)


def sight(race: Race, viewer: str | None, now: int, ties: Ties = Ties()) -> Sight:  # noqa: B008
    """What `viewer` may see now. That is a player id, or None for anyone without a seat.

    A match's code invites to its party until the finish, if the match has never been public. One
    that has been made private is closed to all who got its code while it was public.
    """
    info, seat = race.info, race.seat_of(viewer) if viewer else None
    was_in = seat is not None or viewer in (info.creator, info.host)
    was_private = ties.match_codes_invite and not info.ever_public
    by_code = was_private and not ties.barred and (was_in or not info.finish)
    inside = ties.member or ties.invited or by_code
    shut = None
    if not (inside or was_in or was_private or ties.overlay or info.finish or info.settings.public):
        shut = Refusal(
            "forbidden", "race_private", "this race is private: ask its host for the link"
        )
    who = info.match, viewer, inside, seat is not None, was_in or ties.known, ties.overlay, shut
    if not ties.unsealed and (sealed := _seal(info.policy.sealed_until, now)):
        return Sight(*who, sealed, sealed)
    if info.finish and info.policy.is_sealed_for_round:
        closed = Refusal(
            "forbidden",
            "sealed_for_round",
            "this deal stays closed until the round's last heat has ended",
        )
        return Sight(*who, None, closed)
    if info.finish:
        return Sight(*who)
    unfinished = Refusal("wrong_phase", "not_finished", "the race has not finished yet")
    if seat and seat.status == "racing":
        racing = Refusal(
            "forbidden", "watch_when_done", "you can watch the others once you are done yourself"
        )
        return Sight(*who, racing, unfinished)
    return Sight(*who, None, unfinished)


def has_sealed_review(race: Race, viewer: str) -> bool:
    """Whether the viewer's own attempt is over, at a deal that is closed until a time."""
    info = race.info
    is_over = info.started and info.finish is not None
    return is_over and info.policy.sealed_until is not None and viewer in info.seat_numbers


def events_in_sight(race: Race, events: Iterable[Event], seen: Sight) -> Iterator[Event]:
    """A match's events for a viewer's record. Private chat is blanked, so the record verifies.

    Files get passed around, so even a member's copy gives no more access than the match's code.
    """
    public = () if seen.inside else set(race.info.public_chat)
    for event in events:
        if isinstance(event, Created):
            yield without_series(event)
        elif isinstance(event, Said) and not seen.inside and event not in public:
            yield replace(event, name="", text="(private)", key=None)
        else:
            yield event


def without_series(event: Event) -> Event:
    """An event without the code of its series, which invites to the whole party."""
    if isinstance(event, Created) and event.origin.kind == "series":
        return replace(event, origin=Origin("series"))
    return event


def cards_ahead(race: Race, stock: int) -> list[Card] | None:
    """The next cards that a racer with `stock` cards left would draw, or None if they are secret.

    Under free undo they are no secret from the start on: a player could draw them and undo. In
    a race for the fewest moves that look has its price, so they stay secret there.
    """
    info = race.info
    if info.settings.undo != "free" or info.settings.rank_by == "moves" or not info.started:
        return None
    drawn = len(info.deal.stock) - stock
    return list(info.deal.stock[drawn : drawn + _CARDS_AHEAD])


def daily_seal(moment: int, now: int) -> Refusal | None:
    """Why the deal of the day that holds `moment` is closed, or None once it is open."""
    return _seal(daily_opens_at(moment), now)


def _seal(until: int | None, now: int) -> Refusal | None:
    if until is not None and now < until:
        return Refusal(
            "forbidden", "sealed", "this deal stays closed while anyone can still play it"
        )
    return None


def daily_opens_at(moment: int) -> int:
    """When the deal of the day that holds `moment` stops being a secret."""
    return day_ends_at(moment) + _LAST_ATTEMPT


def stock_after(run: Run, n: int) -> int:
    """How many cards the stock held after action `n`."""
    if n == run.n:
        return run.board.stock
    draws = 0
    for position in reversed(range(n)):
        action = run.actions[position]
        if action.undone_to:
            return action.undone_to.stock - draws
        draws += action.drawn is not None
    return run.deal.board.stock - draws
