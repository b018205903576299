"""A tournament's start as an iCalendar file (RFC 5545).

The `icalendar` library is not used, since it turns a backslash and an N into a line break.
"""

from datetime import UTC, datetime
from functools import partial
from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from engine.race.settings import milliseconds
from engine.sentences import say
from engine.tournament import Tournament
from engine.tournament.draw import heat_counts
from race_server.site.preview_texts import words_of
from race_server.site.preview_words import Words, words_in
from race_server.site.previews import Previews
from race_server.site.services import SiteServices

_LINE_BYTES = 75
_ESCAPES = str.maketrans({"\\": "\\\\", ";": "\\;", ",": "\\,", "\n": "\\n"})


async def calendar_file(previews: Previews, request: Request) -> Response:
    language = request.query_params.get("language")
    found = await previews.look_up(request, partial(_tournament, language))
    if found is None:
        raise HTTPException(HTTPStatus.NOT_FOUND, "No tournament with that code can be found.")
    state, words = found
    if state.terms.starts_at is None:
        raise HTTPException(HTTPStatus.NOT_FOUND, "This tournament has no start time.")
    text = calendar(state, state.terms.starts_at, f"{previews.site(request)}t/{state.code}", words)
    saved_as = f'attachment; filename="tournament-{state.code}.ics"'
    return Response(text, media_type="text/calendar", headers={"Content-Disposition": saved_as})


def calendar(state: Tournament, starts_at: int, link: str, words: Words) -> str:
    """The event lasts as long as the present field could take, and has a reminder."""
    terms = state.terms
    rounds = max(1, len(heat_counts(len(state.entrants), terms.heat_size, terms.advance)))
    a_round = milliseconds(terms.pause + terms.settings.countdown + terms.settings.time_limit)
    title = terms.title.translate(_ESCAPES)
    advice = words(say("tournament_calendar", "Open this page to be taken to your heat:"))
    lines = (
        "BEGIN:VCALENDAR",
        "VERSION:2.0",
        "PRODID:-//Skippy Race//Tournament//EN",
        "BEGIN:VEVENT",
        f"UID:{state.code}-{state.created.at}@skippy-race",
        # A calendar replaces its copy of the event only with one whose number is higher.
        f"SEQUENCE:{state.edits + state.cancelled}",
        f"DTSTAMP:{_utc(state.at)}",
        f"DTSTART:{_utc(starts_at)}",
        f"DTEND:{_utc(starts_at + max(60_000, rounds * a_round))}",
        f"SUMMARY:{title}",
        "DESCRIPTION:" + f"{advice} {link}".translate(_ESCAPES),
        f"URL:{link}",
        f"STATUS:{'CANCELLED' if state.cancelled else 'CONFIRMED'}",
        "BEGIN:VALARM",
        "ACTION:DISPLAY",
        f"DESCRIPTION:{title}",
        "TRIGGER:-PT10M",
        "END:VALARM",
        "END:VEVENT",
        "END:VCALENDAR",
    )
    return "".join(f"{_folded(line)}\r\n" for line in lines)


async def _tournament(
    language: str | None, services: SiteServices, code: str
) -> tuple[Tournament, Words]:
    state = await services.tournament_follower.settled(code)
    return state, words_in(language) if language else await words_of(services, code)


def _utc(moment: int) -> str:
    return datetime.fromtimestamp(moment // 1000, UTC).strftime("%Y%m%dT%H%M%SZ")


def _folded(line: str) -> str:
    """A long line goes on after a break and a space, which never split a character."""
    parts = [""]
    for character in line:
        if len((parts[-1] + character).encode()) > _LINE_BYTES:
            parts.append(" ")
        parts[-1] += character
    return "\r\n".join(parts)
