"""What a chat app shows for each kind of link. It tells only what the page shows a stranger."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from engine.game import CARDS_IN_GAME
from engine.party import Party
from engine.race import Race, Seat, outcome, ranked, view
from engine.race.scoring.standings import is_handicapped
from engine.refusal import Refusal
from engine.tournament import results
from race_server.matches.views import is_locked
from race_server.parties.founding import by_code, party_of
from race_server.parties.handlers.series import series_state
from race_server.tournaments.services import TournamentServices

_NAMES_SHOWN = 3
_PITCH = "Everyone gets the same cards, and the first to bring {} home wins. No signup."


class Preview(NamedTuple):
    """Plain text, which may hold players' names."""

    title: str
    description: str


SITE = Preview("Skippy Race", "Race friends at Skippy Solitaire: one deal, one link, no signup.")

# Gives the preview for a code, or raises `Refusal`.
Describe = Callable[[TournamentServices, str], Awaitable[Preview]]


async def of_match(services: TournamentServices, code: str) -> Preview:
    race = await services.matches.open(code).ask()
    if race.table.finish:
        return _result(race)
    party = await party_of(services.parties, race)
    if closed := view.sight(
        race, None, services.clock(), party.ties(None) if party else view.Ties()
    ).match_closed:
        raise closed
    if race.table.started or is_locked(race.table):
        title = "A race is under way" if race.table.started else "A race is about to start"
        return Preview(title, f"Watch {_players(race)} live.")
    return _invitation(race, "race")


async def of_challenge(services: TournamentServices, code: str) -> Preview:
    race = await services.matches.open(code).ask()
    if not (race.table.finish and race.table.started and race.seats) or race.table.policy.sealed:
        return await of_match(services, code)
    best = min(ranked(race), key=lambda seat: is_handicapped(race, seat))
    task = "You get the same cards, and race the recorded games."
    mark = _figure(race, best) or f"{best.run.board.home} home"
    return Preview(f"Can you beat {best.who.name}'s {mark}?", task)


async def of_series(services: TournamentServices, code: str) -> Preview:
    party = await _party(services, code)
    if party.founded.rounds is None:
        return SITE
    now = await series_state(services.parties, party, code)
    rows, rounds = now.table, now.rounds
    scores = ", ".join(f"{row.name} {row.points}" for row in rows[:_NAMES_SHOWN])
    if now.finished:
        return Preview(now.outcome.headline.text, f"Points: {scores}.")
    if rows:
        return Preview(f"Join round {now.played + 1} of {rounds}", f"Points: {scores}.")
    race = await services.matches.find_readable(now.match) if now.match else None
    return _invitation(race, f"a series of {rounds}") if race else SITE


async def of_party(services: TournamentServices, code: str) -> Preview:
    party = await _party(services, code)
    owner = party.person(party.owner).name
    invitation = f"{owner} invites you to race" if owner else "You're invited to race"
    race = await services.matches.find_readable(party.match) if party.match else None
    return Preview(party.title or invitation, _pitch(race))


async def of_tournament(services: TournamentServices, code: str) -> Preview:
    state = await services.follower.settled(code)
    title, starts_at, count = state.terms.title, state.terms.starts_at, len(state.entrants)
    if ended := results.outcome(state):
        more = ended.reasons[0].text if state.cancelled else "See the places and the replays."
        return Preview(title, f"{ended.headline.text}. {more}")
    if state.phase == "running":
        return Preview(title, f"Under way, with {len(state.field)} of {count} left. Watch it live.")
    when = ""
    if starts_at is not None:
        start = datetime.fromtimestamp(starts_at // 1000, UTC)
        when = f" on {start.day} {start:%B %Y at %H:%M} UTC"
    return Preview(title, f"A solitaire tournament{when}. {count} entered so far: join them.")


async def _party(services: TournamentServices, code: str) -> Party:
    party = await by_code(services.parties, code)
    if party is None:
        raise Refusal("not_found", "no_such_party", "there is no such party")
    if party.ties(None).barred:
        raise Refusal("forbidden", "preview_locked", "the party is locked")
    return party


# By the first part of the link's path.
DESCRIBERS: dict[str, Describe] = {
    "m": of_match,
    "c": of_challenge,
    "s": of_series,
    "party": of_party,
    "t": of_tournament,
}


def _invitation(race: Race, to_what: str) -> Preview:
    host = race.seat_of(race.table.host)
    who = f"{host.who.name} invites you" if host else "You're invited"
    return Preview(f"{who} to {to_what}", _pitch(race))


def _pitch(race: Race | None) -> str:
    goal = race.table.settings.goal if race else CARDS_IN_GAME
    return _PITCH.format("them" if goal == CARDS_IN_GAME else goal)


def _result(race: Race) -> Preview:
    told = outcome(race)
    title = told.headline.text
    if not (race.table.started and race.seats):
        return Preview(title, SITE.description)
    if race.table.origin.kind == "daily":
        return Preview(f"The daily deal of {race.table.origin.ref}", SITE.description)
    if race.table.origin.kind == "posted":
        return Preview("An attempt at a party's deal", SITE.description)
    if told.winners and not race.table.teams and (figure := _figure(race, ranked(race)[0])):
        title += f" in {figure}"
    if race.table.policy.sealed:
        return Preview(title, "The replay opens once the round is over.")
    return Preview(title, f"Watch the replay with {_players(race)}.")


def _figure(race: Race, seat: Seat) -> str | None:
    """What a finisher is ranked by."""
    if seat.time is None:
        return None
    by_moves = race.table.settings.rank_by == "moves"
    return f"{seat.run.moves} moves" if by_moves else _clock(seat.time + seat.penalty)


def _players(race: Race) -> str:
    return _listed([seat.who.name for seat in ranked(race)]) or "it"


def _listed(names: Sequence[str]) -> str:
    """`Ada`, `Ada and Bo`, or `Ada, Bo and 5 others`."""
    if len(names) > _NAMES_SHOWN:
        names = [*names[: _NAMES_SHOWN - 1], f"{len(names) - _NAMES_SHOWN + 1} others"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def _clock(milliseconds: int) -> str:
    minutes, seconds = divmod(milliseconds // 1000, 60)
    return f"{minutes}:{seconds:02}"
