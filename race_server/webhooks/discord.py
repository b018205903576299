"""A Discord channel as a receiver: short messages about what is public."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from engine.race.scoring.team_score import team_letter
from race_server.webhooks.events import WebhookEvent
from race_server.webhooks.receiver import Answer, Post, checked_url, seconds_in

# Discord's limit for a message, in UTF-16 units.
_CONTENT_LENGTH = 2_000
_TEXT_LENGTH = 100
_LINES_SHOWN = 16
_SUPPRESS_EMBEDS = 4
# Milliseconds after which an invitation to a race is of no use.
_INVITATION_LASTS = 15 * 60_000
# Discord blocks an address that keeps using a webhook which is wrong or deleted.
_REJECTED, _REJECTED_SECONDS = (401, 403, 404), 3_600
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


class _RateLimited(msgspec.Struct):
    retry_after: float


class DiscordReceiver:
    """Raises `ValueError` for a bad address."""

    name = "discord-webhook"

    def __init__(self, url: str) -> None:
        # Without `wait`, Discord reports success for a message that it then fails to save.
        self.url = checked_url(url, "--discord-webhook").copy_set_param("wait", "true")

    def takes(self, event: WebhookEvent) -> bool:
        return event.public

    def post(self, event: WebhookEvent, link: str | None, now: int) -> Post | None:
        if event.type == "match.opened" and now > event.at + _INVITATION_LASTS:
            return None
        message = {
            "content": _fitted(*_wording(event), link),
            "allowed_mentions": {"parse": []},
            "flags": _SUPPRESS_EMBEDS,
        }
        return Post(msgspec.json.encode(message), {"user-agent": "DiscordBot (skippy-race, 1)"})

    def pause_after(self, answer: Answer) -> float:
        if answer.status in _REJECTED:
            return _REJECTED_SECONDS
        spent = answer.headers.get("x-ratelimit-remaining") == "0"
        reset = seconds_in(answer.headers.get("x-ratelimit-reset-after")) if spent else 0
        return max(reset, _retry_after(answer) if answer.status == 429 else 0)


def _retry_after(answer: Answer) -> float:
    """The header comes first: older versions of the API give the body's figure in milliseconds."""
    if seconds := seconds_in(answer.headers.get("retry-after")):
        return seconds
    try:
        return msgspec.json.decode(answer.body, type=_RateLimited).retry_after
    except msgspec.DecodeError:
        return 0


def _wording(event: WebhookEvent) -> tuple[str, list[str]]:
    """A heading, and the lines below it."""
    data = event.data
    match event.type:
        case "match.opened":
            host = f", hosted by {_plain(data['host_name'])}" if data["host_name"] else ""
            return f"**A race is open**{host}. The goal is {data['settings']['goal']} cards.", []
        case "match.finished":
            teams = [
                f"**{x['place']}** Team {team_letter(x['team'])}" for x in data.get("teams", ())
            ]
            players = [
                f"{_placed(row)} · {_result(row, data['settings'])}" for row in data["standings"]
            ]
            heading = "\n".join((*_outcome(data), *teams))
            return heading + ("\nPlayers:" if teams else ""), players
        case "tournament.round_finished":
            through = [x for heat in data["heats"] for x in heat["players"] if x["advanced"]]
            heading = f"**Round {data['round']} is over** in {_plain(data['title'])}"
            return heading, [f"{_own_result(x) or 'Through'}: {_plain(x['name'])}" for x in through]
        case "tournament.finished":
            what = "Called off" if data["cancelled"] else "Final places"
            lines = [f"**{what}:** {_plain(data['title'])}"]
            if outcome := data.get("outcome"):
                lines.append(f"{_plain(outcome['headline']['text'])}.")
                lines += [_plain(x["text"]) for x in outcome["reasons"] if not outcome["winners"]]
            return "\n".join(lines), list(map(_placed, data["standings"]))
        case "player.reported":
            raise AssertionError("a report is never public")


def _own_result(row: Mapping[str, Any]) -> str:
    # An event that format 2 left waiting has none.
    return _plain(row["result"]["text"]) if "result" in row else ""


def _outcome(data: Mapping[str, Any]) -> list[str]:
    # An event that format 2 left waiting has none.
    if (outcome := data.get("outcome")) is None:
        return ["**A race has finished**"]
    reasons = (_plain(reason["text"]) for reason in outcome["reasons"])
    return [f"**A race has finished:** {_plain(outcome['headline']['text'])}", *reasons]


def _placed(row: Mapping[str, Any]) -> str:
    # Discord would renumber lines that start with "1.", and places can be shared.
    return f"**{row['place']}** {_plain(row['name'])}"


def _result(row: Mapping[str, Any], settings: Mapping[str, Any]) -> str:
    if row.get("ended") == "removed":
        return "removed"
    # An event that format 2 left waiting has no goal, penalty or `rank_by`.
    goal, penalty = row.get("goal", settings["goal"]), row.get("penalty", 0)
    is_own = bool(goal != settings["goal"])
    if row["time"] is None:
        return f"{row['home']}{f' of {goal}' * is_own} home"
    minutes, tenths = divmod((row["time"] + penalty) // 100, 600)
    time = f"{minutes}:{tenths / 10:04.1f}" + f" with a {penalty // 1000} s penalty" * bool(penalty)
    figure = f"{row['moves']} moves" if settings.get("rank_by") == "moves" else time
    return figure + f", to {goal} cards" * is_own


def _plain(text: str) -> str:
    """A user's text, written so that Discord finds no markup, link, emoji code or mention in it."""
    text = " ".join(text.split())
    text = text if len(text) <= _TEXT_LENGTH else text[:_TEXT_LENGTH] + "…"
    # A backslash alone does not stop @everyone.
    return _PUNCTUATION.sub(r"\\\g<0>", text).replace("@", "@\N{ZERO WIDTH SPACE}")


def _fitted(heading: str, lines: Sequence[str], link: str | None) -> str:
    """Lines are left out whole, so that no escape is cut in two."""
    for count in range(min(len(lines), _LINES_SHOWN), -1, -1):
        rest = [f"and {len(lines) - count} more"] if count < len(lines) else []
        content = "\n".join(filter(None, (heading, *lines[:count], *rest, link)))
        if len(content.encode("utf-16-le")) <= 2 * _CONTENT_LENGTH:
            break
    return content
