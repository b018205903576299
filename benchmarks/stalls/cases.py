"""Each request at its worst. A new request needs an entry."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple

from benchmarks.stalls import stages as on
from benchmarks.stalls.stages import LIMITS, SEED, Builder, Person, Stage, Theatre
from engine.game import deal


class Case(NamedTuple):
    """A request that the stage's host sends `times` times at once, or that its whole `crowd` does.

    Required fields that `fields` lacks come from the stage, as does a field that is `...`. The
    stage is kept for later cases, unless this one `spoils` it.
    A refusal is an error unless it is meant to be `refused`. `then` is measured too.
    `at_most` shortens the crowd.
    A `cold` request goes to a node that has yet to load the log.
    """

    request: str
    stage: Builder
    fields: Mapping[str, Any] = {}
    note: str = ""
    crowd: bool = False
    at_most: int | None = None
    times: int = 1
    spoils: bool = False
    refused: bool = False
    cold: bool = False
    then: Callable[[Theatre, Stage], Awaitable[object]] | None = None

    @property
    def name(self) -> str:
        return f"{self.request}, {self.note}" if self.note else self.request

    @property
    def only_reads(self) -> bool:
        """A log that a node has just loaded may set off background work there."""
        return self.request in _READS and not self.cold


async def _look(_: Theatre, stage: Stage) -> None:
    """It is answered once all that was due has happened."""
    await stage.tell([stage.host], "look")


async def _reconnect(theatre: Theatre, stage: Stage) -> None:
    tokens = [person.token for person in stage.people]
    for person in stage.people:
        person.close()
    stage.people[:] = [Person() for _ in tokens]
    theatre.everyone += stage.people

    async def come_back(person: Person, token: str) -> None:
        await person.enter(theatre.port, token)
        await stage.tell([person], "join")

    await asyncio.gather(*map(come_back, stage.people, tokens))


async def _hang_up(_: Theatre, stage: Stage) -> None:
    for person in stage.people:
        person.close()


_ROOM = LIMITS.frame_bytes - 200
_NESTED: dict[str, Any] = {"padding": [[[]]] * (_ROOM // 2)}
# A board of the deal that the bystander races would be refused a hint.
_BOARD = {"board": deal("played alone").board.to_json()}
_PAGE = {"limit": 100}
# For the longest replies. A node works on 24 requests at a time, so more only lengthen the wait.
_SOME = 200
_READS = {
    *("archive", "challenge", "daily", "deal", "devices", "hint", "history", "leaderboard", "look"),
    *("parties", "party_daily", "party_news", "profile", "races", "record", "resolve", "result"),
    *("results", "series", "splits", "tournaments"),
}

# In an order that lets one stage serve many cases.
CASES = (
    Case("ping", on.strangers, _NESTED, "the longest frame"),
    Case("hello", on.strangers, {"name": "Ada"}, crowd=True),
    Case("create", on.strangers, {"seed": SEED}, crowd=True),
    Case("keep", on.games_to_keep),
    Case("hint", on.strangers, _BOARD),
    Case("deal", on.strangers, {"seed": SEED}),
    Case("rename", on.strangers, {"name": "Bo"}, crowd=True),
    Case("link_code", on.strangers, crowd=True),
    Case("recovery_key", on.strangers, crowd=True),
    Case("devices", on.strangers, crowd=True),
    Case("link", on.linked),
    Case("unlink", on.linked, spoils=True),
    Case("join", on.empty_lobby, crowd=True),
    Case("look", on.lobby, crowd=True),
    Case("look", on.lobby, {"subscription": 1}, "subscribing", crowd=True),
    Case("unsubscribe", on.lobby, {"subscription": 1}, crowd=True),
    Case("resolve", on.lobby, crowd=True),
    Case("party", on.lobby, {"follow": True}, crowd=True),
    Case("parties", on.lobby, crowd=True),
    Case("chat", on.lobby, {"text": "x" * LIMITS.chat_length}, times=LIMITS.chat_rate),
    Case("chat", on.chatting, {"text": "Good luck"}, "100 at once", crowd=True),
    Case("settings", on.lobby, {"time_limit": 3600}),
    Case("title", on.lobby, {"title": "Friday"}),
    Case("new_season", on.lobby),
    Case("party_news", on.lobby, crowd=True),
    Case("party_daily", on.lobby, crowd=True),
    Case("lock", on.lobby),
    Case("report", on.lobby, {"match": ...}),
    Case("mute", on.lobby),
    Case("cohost", on.lobby),
    Case("add_bot", on.lobby, {"level": 1}),
    Case("ready", on.lobby, crowd=True),
    Case("start", on.lobby),
    Case("move", on.race, {"moves": on.LONGEST_GESTURE}, crowd=True),
    Case("allow_hints", on.race),
    Case("rewind", on.race, {"n": 1}, "before the winner", crowd=True, refused=True),
    Case("react", on.race, {"reaction": "cheer"}, times=5),
    Case("delete_lines", on.race),
    Case("overlay", on.race),
    Case("splits", on.race, crowd=True),
    Case("ping", on.race, note="then 1,000 reconnect", then=_reconnect),
    Case("end", on.race),
    Case("result", on.results, crowd=True),
    Case("results", on.results, {"csv": True}, crowd=True, at_most=_SOME),
    Case("look", on.results, note="at the results", crowd=True),
    Case("look", on.results, note="loading 1,000 players", cold=True),
    Case("challenge", on.results, _PAGE, crowd=True),
    Case("record", on.results, crowd=True, at_most=_SOME),
    Case("leaderboard", on.results, _PAGE, crowd=True),
    Case("daily", on.results, _PAGE, crowd=True),
    Case("archive", on.results, _PAGE, crowd=True),
    Case("profile", on.results, crowd=True),
    Case("history", on.results, _PAGE, crowd=True),
    Case("rematch", on.results, crowd=True),
    Case("kick", on.results),
    Case("readmit", on.results),
    Case("hand_over", on.results),
    Case("leave", on.results, crowd=True, spoils=True),
    Case("series", on.series, crowd=True, at_most=_SOME),
    Case("next_round", on.series, crowd=True, spoils=True),
    Case("series", on.long_series, note="49 rounds of 1,000", crowd=True, at_most=_SOME),
    Case("post_deal", on.posted_deal, {"even_out": True}),
    Case("play_deal", on.posted_deal, crowd=True),
    Case("cancel_deal", on.posted_deal, note="200 attempts", spoils=True),
    Case("create_tournament", on.strangers, {"title": "Cup"}, crowd=True),
    Case("enter", on.sign_up, crowd=True),
    Case("enter_bot", on.sign_up, {"level": 1}),
    Case("tournament", on.sign_up, {"follow": True}, crowd=True),
    Case("tournaments", on.sign_up, crowd=True),
    Case("edit_tournament", on.sign_up, {"starts_at": None, "goal": 52}),
    Case("start_tournament", on.sign_up),
    Case("pause_tournament", on.heats),
    Case("rerace", on.heats),
    Case("remove_entrant", on.heats),
    Case("withdraw", on.heats),
    Case("cancel_tournament", on.heats),
    Case("team", on.team_lobby, {"team": 1}, crowd=True),
    Case("balance_teams", on.team_lobby),
    Case("handicap", on.team_lobby, {"goal": 40}),
    Case("even_out", on.team_lobby),
    Case("watch", on.delayed_race, crowd=True),
    Case("unwatch", on.delayed_race, crowd=True),
    Case("watch", on.full_house, note="10,000", crowd=True),
    Case("ping", on.full_house, note="then 10,000 spectators go", then=_hang_up, spoils=True),
    Case("party", on.long_evening, {"follow": True}, "100 races of 1,000", crowd=True),
    Case("results", on.long_evening, {"csv": True}, "100 races of 1,000"),
    Case("party", on.long_evening, note="loading 100 races of 1,000", cold=True),
    Case("review", on.results_of_200, crowd=True),
    Case("move", on.long_seat, {"moves": ["t1-t1"]}, "refused", times=200, refused=True),
    Case("join", on.long_seat, note="a seat at its limits"),
    Case("undo", on.long_seat),
    Case("record", on.long_seat_results, note="a seat at its limits"),
    Case("look", on.long_seat_results, note="loading a seat at its limits", cold=True),
    Case("create", on.long_seat_results, {"ghosts": ...}, "a ghost at its limits"),
    Case("create", on.long_results, {"ghosts": ...}, "16 ghosts of 5,000 moves"),
    Case("resign", on.ghost_race, note="against those ghosts", then=_look),
    Case("look", on.ghost_race, note="loading those ghosts", cold=True),
    Case("races", on.public_lobbies, crowd=True),
    Case("quick", on.public_lobbies, crowd=True),
)
