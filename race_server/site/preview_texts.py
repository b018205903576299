"""What a chat app shows for each kind of link. It tells only what the page shows a stranger."""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import NamedTuple

from engine.game import CARDS_IN_GAME
from engine.party import Party
from engine.race import Race, Seat, outcome, ranked, view
from engine.race.scoring.standings import is_handicapped
from engine.refusal import Refusal
from engine.sentences import Sentence, say
from engine.tournament import results
from race_server.matches.views import is_locked
from race_server.site.preview_words import ENGLISH, Words, words_in
from race_server.site.services import SiteServices

PRODUCT = "Skippy Race"

_NAMES_SHOWN = 3


class Preview(NamedTuple):
    """Plain text, which may hold players' names, and the language that it is in."""

    words: Words
    title: str
    description: str


def of_site(words: Words) -> Preview:
    pitch = say("preview_site", "Race friends at Skippy Solitaire: one deal, one link, no signup.")
    return Preview(words, PRODUCT, words(pitch))


# Gives the preview for a code, or raises `Refusal`.
Describe = Callable[[SiteServices, str], Awaitable[Preview]]


async def of_match(services: SiteServices, code: str) -> Preview:
    race = await services.matches.open(code).ask()
    if race.info.finish:
        return _result(await words_of(services, race.info.party), race)
    party = await services.founder.party_of(race)
    if closed := view.sight(
        race, None, services.clock(), party.ties(None) if party else view.Ties()
    ).match_closed:
        raise closed
    words = await words_of(services, race.info.party)
    if race.info.started:
        title = say("preview_under_way", "A race is under way")
    elif is_locked(race.info):
        title = say("preview_about_to_start", "A race is about to start")
    else:
        return _invitation(words, race)
    watch = say("preview_watch_it", "Watch it live.")
    if race.seats:
        watch = say("preview_watch", "Watch {names} live.", names=_players(words, race))
    return Preview(words, words(title), words(watch))


async def of_challenge(services: SiteServices, code: str) -> Preview:
    race = await services.matches.open(code).ask()
    is_closed = view.sight(race, None, services.clock(), view.Ties()).deal is not None
    if is_closed or not (race.info.started and race.seats):
        return await of_match(services, code)
    words = await words_of(services, race.info.party)
    best = min(ranked(race), key=lambda seat: is_handicapped(race, seat))
    home = say("preview_home", "{home} home", home=best.run.board.home)
    mark = _figure(words, race, best) or words(home)
    dare = say("preview_dare", "Can you beat {name}'s {mark}?", name=best.who.name, mark=mark)
    task = say("preview_challenge", "You get the same cards, and race the recorded games.")
    return Preview(words, words(dare, _bots(race)), words(task))


async def of_series(services: SiteServices, code: str) -> Preview:
    party = await _party(services, code)
    words = words_in(party.founded.language)
    if party.founded.rounds is None:
        return of_site(words)
    now = await services.series.table(party, code)
    if not (now.finished or now.table):
        race = await services.matches.find_readable(now.match) if now.match else None
        return _invitation(words, race, now.rounds) if race else of_site(words)
    bots = {row.name for row in now.table if _is_servers_bot(row.player)}
    scores = words.separators[0].join(
        f"{words.bot(row.name) if row.name in bots else row.name} {row.points}"
        for row in now.table[:_NAMES_SHOWN]
    )
    points = words(say("preview_points", "Points: {scores}.", scores=scores))
    if now.finished:
        told = now.outcome.headline
        return Preview(words, words(Sentence(told.key, told.values, told.text), bots), points)
    join = say(
        "preview_join_round",
        "Join round {round} of {rounds}",
        round=now.played + 1,
        rounds=now.rounds,
    )
    return Preview(words, words(join), points)


async def of_party(services: SiteServices, code: str) -> Preview:
    party = await _party(services, code)
    words = words_in(party.founded.language)
    invitation = _invites(party.person(party.owner).name, None)
    race = await services.matches.find_readable(party.match) if party.match else None
    return Preview(words, party.title or words(invitation), words(_pitch(race)))


async def of_tournament(services: SiteServices, code: str) -> Preview:
    state = await services.tournament_follower.settled(code)
    words = await words_of(services, code)
    title, starts_at, count = state.terms.title, state.terms.starts_at, len(state.entrants)
    if ended := results.outcome(state):
        more = say("preview_see_places", "See the places and the replays.")
        told = say(
            "preview_ended",
            "{headline}. {more}",
            headline=words(ended.headline),
            more=words(ended.reasons[0] if state.cancelled else more),
        )
    elif state.phase == "running":
        told = say(
            "preview_tournament_running",
            "Under way, with {left} of {count} left. Watch it live.",
            left=len(state.field),
            count=count,
        )
    elif starts_at is None:
        told = say(
            "preview_tournament",
            "A solitaire tournament. {count} entered so far: join them.",
            count=count,
        )
    else:
        start = datetime.fromtimestamp(starts_at // 1000, UTC)
        told = say(
            "preview_tournament_on",
            "A solitaire tournament on {date} at {time} UTC. {count} entered so far: join them.",
            date=words.date(start),
            time=f"{start:%H:%M}",
            count=count,
        )
    return Preview(words, title, words(told))


async def words_of(services: SiteServices, code: str | None) -> Words:
    party = await services.parties.find_unless_lost(code) if code else None
    return words_in(party.founded.language) if party else ENGLISH


async def _party(services: SiteServices, code: str) -> Party:
    party = await services.founder.by_code(code)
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


def _invitation(words: Words, race: Race, rounds: int | None = None) -> Preview:
    host = race.seat_of(race.info.host)
    title = _invites(host.who.name if host else "", rounds)
    return Preview(words, words(title), words(_pitch(race)))


def _invites(name: str, rounds: int | None) -> Sentence:
    if name and rounds:
        return say(
            "preview_invites_to_series",
            "{name} invites you to a series of {rounds}",
            name=name,
            rounds=rounds,
        )
    if rounds:
        return say(
            "preview_invited_to_series", "You're invited to a series of {rounds}", rounds=rounds
        )
    if name:
        return say("preview_invites", "{name} invites you to race", name=name)
    return say("preview_invited", "You're invited to race")


def _pitch(race: Race | None) -> Sentence:
    if race and race.info.settings.rank_by == "moves":
        return say(
            "preview_pitch_fewest",
            "Everyone gets the same cards, and the fewest moves win. No signup.",
        )
    if race is None or race.info.settings.goal == CARDS_IN_GAME:
        return say(
            "preview_pitch",
            "Everyone gets the same cards, and the first to bring them home wins. No signup.",
        )
    return say(
        "preview_pitch_sprint",
        "Everyone gets the same cards, and the first to bring {goal} home wins. No signup.",
        goal=race.info.settings.goal,
    )


def _result(words: Words, race: Race) -> Preview:
    told = outcome(race)
    title = words(told.headline, _bots(race))
    if not (race.info.started and race.seats):
        return of_site(words)._replace(title=title)
    if race.info.origin.kind == "daily":
        daily = say("preview_daily", "The daily deal of {day}", day=race.info.origin.ref or "")
        return of_site(words)._replace(title=words(daily))
    if told.winners and not race.info.teams and (figure := _figure(words, race, ranked(race)[0])):
        title = words(say("preview_won_in", "{headline} in {mark}", headline=title, mark=figure))
    replay = say("preview_replay", "Watch the replay with {names}.", names=_players(words, race))
    if race.info.policy.sealed:
        replay = say("preview_sealed", "The replay opens once everyone has had their turn.")
    return Preview(words, title, words(replay))


def _figure(words: Words, race: Race, seat: Seat) -> str | None:
    """What a finisher is ranked by."""
    if seat.time is None:
        return None
    if race.info.settings.rank_by == "moves":
        return words(say("preview_moves", "{moves} moves", moves=seat.run.moves))
    return _clock(seat.time + seat.penalty)


def _is_servers_bot(player: str) -> bool:
    return player.startswith("bot-")


def _bots(race: Race) -> set[str]:
    """The names that only the server's bots bear in this race."""
    players = [seat.who for seat in race.seats.values()]
    own = {who.name for who in players if not _is_servers_bot(who.player)}
    return {who.name for who in players} - own


def _players(words: Words, race: Race) -> list[str]:
    """For a list like `Ada, Bo and 5 others`."""
    bots = _bots(race)
    names = [seat.who.name for seat in ranked(race)]
    names = [words.bot(name) if name in bots else name for name in names]
    if len(names) <= _NAMES_SHOWN:
        return names
    others = say("preview_others", "{count} others", count=len(names) - _NAMES_SHOWN + 1)
    return [*names[: _NAMES_SHOWN - 1], words(others)]


def _clock(milliseconds: int) -> str:
    minutes, seconds = divmod(milliseconds // 1000, 60)
    return f"{minutes}:{seconds:02}"
