"""A match's state, and the requests that anyone in it can send."""

from typing import Any, Protocol, cast

from msgspec import UNSET, convert, structs

from clients.sdk.errors import SkippyError
from clients.sdk.frames import Requester, ask, build
from clients.sdk.links import Link, LinkKind
from clients.sdk.observable import Changes, Observable
from engine.party import events
from engine.race.state import Phase
from race_server.protocol import Push, pushes, requests
from race_server.protocol.party import DeleteLines, Mute
from race_server.protocol.reactions import React, Reaction
from race_server.protocol.replies import Looked, MatchState
from race_server.protocol.reports import Report
from race_server.protocol.state import (
    Allowance,
    Awaited,
    ChatLine,
    Outcome,
    Player,
    Sentence,
    Settings,
    TeamRow,
    Upcoming,
)
from race_server.protocol.teams import BalanceTeams, Team

CHAT_LINES_KEPT = 200
REACTIONS_KEPT = 50


class MatchClient(Requester, Protocol):
    """What a match needs of its `Client`, which it can't import: the client makes the match."""

    @property
    def player(self) -> str: ...

    def link(self, code: str, kind: LinkKind = "match") -> Link: ...


class Match(Observable):
    """A match's state, with the fields that the protocol describes. Times are the server's.

    `code` is the protocol's `match`, and `next_match` is its `rematch`. The rows are `Player`s, the
    chat lines are `ChatLine`s, and `teams` has `TeamRow`s. `notice` is the latest notice,
    `reactions` has the latest reactions, and `seated` says whether this player has a seat.
    """

    phase: Phase
    host: str
    locked: bool
    settings: Settings
    commitment: str
    seed_chosen: bool
    proven: bool | None
    origin: dict[str, Any]
    starts_at: int | None
    ends_at: int | None
    players: list[Player]
    teams: list[TeamRow]
    total: int
    spectators: int
    chat: list[ChatLine]
    next_match: str | None
    standings: list[Player] | None
    seed: str | None
    par: int | None
    reason: str | None
    outcome: Outcome | None
    seated: bool
    party: str | None
    tournament: str | None
    owner: str
    cohosts: tuple[str, ...]
    waiting_for: tuple[str, ...]
    auto_start_at: int | None
    idle_at: int | None
    won_at: int | None
    allowance: Allowance | None
    lopsided: bool
    awaited: list[Awaited]
    may: list[str]
    may_for: dict[str, list[str]]
    stand_in: str | None
    next_race: Upcoming | None
    delayed_until: int | None

    def __init__(self, client: MatchClient, code: str, looked: Looked | None = None) -> None:
        self.client: Any = client  # the whole `Client`, for programs
        self._client = client
        self.code = code
        self.seated = bool(looked and looked.seated)
        self.notice: Sentence | None = None
        self.reactions: list[Reaction] = []
        self._changes = Changes(_never_changes)
        if looked:
            self._load(looked)

    @property
    def link(self) -> Link:
        """The link to this match."""
        return self._client.link(self.code)

    @property
    def invite(self) -> Link:
        """The link to give a friend: the party's if this player may have it, else the match's."""
        return self._client.link(self.party, "party") if self.party else self.link

    @property
    def is_host(self) -> bool:
        """Whether this player is the acting host, or owns or co-hosts the party. See `may`."""
        return self._client.player in (self.host, self.owner, *self.cohosts)

    @property
    def winners(self) -> list[Player]:
        """Who won: several after a tie, and none before the finish or if it decided nothing."""
        return [row for row in self.standings or () if row.won]

    async def say(self, text: str) -> None:
        await ask(self._client, requests.Chat(text, match=self.code))

    async def react(self, reaction: events.Reaction) -> None:
        """Send a reaction. One that comes too soon raises `Refused`, as `rate_limited`."""
        await ask(self._client, React(reaction, match=self.code))

    async def report(self, player: str, reason: str = "") -> None:
        """Tell the server's operator about a person here, with their name and recent lines."""
        await ask(self._client, Report(player, self.code, reason))

    async def rematch(self, *, public: bool | None = None) -> str:
        """The code of the next match, the same for everyone. A host can say if it is `public`."""
        return (await ask(self._client, requests.Rematch(public, match=self.code))).match

    async def choose_team(self, team: int, player: str | None = None) -> None:
        """Go to a team, counted from 1, in the lobby. The host can send another `player`."""
        await ask(self._client, Team(team, player, match=self.code))

    async def start(self) -> None:
        """Start the countdown. This and the requests below are for hosts."""
        await ask(self._client, requests.Start(match=self.code))

    async def configure(self, **settings: Any) -> None:
        await ask(self._client, build(requests.Settings, settings, match=self.code))

    async def add_bot(self, level: int) -> None:
        await ask(self._client, requests.AddBot(level, match=self.code))

    async def balance_teams(self) -> None:
        await ask(self._client, BalanceTeams(match=self.code))

    async def handicap(self, player: str, goal: int | None) -> None:
        """Give a player a goal of their own, or with None the race's."""
        await ask(self._client, requests.Handicap(player, goal, match=self.code))

    async def even_out(self) -> None:
        await ask(self._client, requests.EvenOut(match=self.code))

    async def allow_hints(self, player: str, allowed: bool = True) -> None:
        await ask(self._client, requests.AllowHints(player, allowed, match=self.code))

    async def lock(self, locked: bool = True) -> None:
        await ask(self._client, requests.Lock(locked, match=self.code))

    async def kick(self, player: str) -> None:
        await ask(self._client, requests.Kick(player, match=self.code))

    async def mute(self, player: str, muted: bool = True) -> None:
        await ask(self._client, Mute(player, muted, match=self.code))

    async def delete_lines(self, player: str) -> None:
        await ask(self._client, DeleteLines(player, match=self.code))

    async def hand_over(self, player: str) -> None:
        await ask(self._client, requests.HandOver(player, match=self.code))

    async def end(self) -> None:
        await ask(self._client, requests.End(match=self.code))

    def _load(self, state: MatchState) -> None:
        self.phase, self.origin = cast(Phase, state.phase), structs.asdict(state.origin)
        self.party, self.tournament, self.idle_at = state.party, state.tournament, state.idle_at
        self.commitment, self.seed_chosen = state.commitment, state.seed_chosen
        self.starts_at, self.ends_at, self.won_at = state.starts_at, state.ends_at, state.won_at
        self.spectators, self.chat, self.next_match = state.spectators, state.chat, state.rematch
        self.standings = None if state.standings is UNSET else state.standings
        self.seed = None if state.seed is UNSET else state.seed
        self.par = None if state.par is UNSET else state.par
        self.reason = None if state.reason is UNSET else state.reason
        self.outcome = None if state.outcome is UNSET else state.outcome
        self.may, self.may_for, self.stand_in = state.may, state.may_for, state.stand_in
        self.next_race, self.delayed_until = state.next_race, state.delayed_until
        self._take_lobby(state)
        self._take_rows(self.standings or state.players)

    def _apply(self, push: Push) -> None:
        match push:
            case pushes.Progress():
                self.total, self.ends_at, self.won_at = (
                    push.total,
                    push.ends_at,
                    push.won_at or None,
                )
                self.idle_at, self.teams = push.idle_at or None, push.teams or []
                kept = [] if push.whole else self.players
                rows = {row.player: row for row in (*kept, *push.players)}
                self._take_rows(sorted(rows.values(), key=lambda row: row.place))
            case pushes.Lobby():
                self._take_lobby(push)
                # One can follow the finish, and only the standings carry the results.
                self._take_rows(self.standings or push.players)
            case pushes.Countdown():
                self.phase, self.starts_at = "countdown", push.starts_at
            case pushes.Started():
                self.phase, self.starts_at, self.ends_at = "racing", push.starts_at, push.ends_at
            case pushes.Finished():
                self.phase, self.reason = "finished", push.reason
                self.seed, self.par, self.teams = push.seed, push.par, push.teams or []
                self.starts_at = self.starts_at if push.started else None
                self.standings, self.outcome = push.standings, push.outcome
                self.lopsided = push.lopsided
                self._take_rows(self.standings)
            case pushes.Par():
                self.par, self.proven = push.par, push.proven
            case pushes.Audience():
                self.spectators = push.spectators
            case pushes.Chat():
                line = convert(push, ChatLine, from_attributes=True)
                self.chat = [*self.chat[1 - CHAT_LINES_KEPT :], line]
            case Reaction():
                self.reactions = [*self.reactions[1 - REACTIONS_KEPT :], push]
            case pushes.Rematch():
                self.next_match = push.next
            case pushes.NextRace():
                self.next_race = push.next_race
                self.next_match = push.next_race.match if push.next_race else None
            case pushes.May():
                self.may, self.may_for, self.stand_in = push.may, push.may_for, push.stand_in
            case pushes.Notice():
                self.notice = push.notice

    def _take_lobby(self, lobby: MatchState | pushes.Lobby) -> None:
        self.host, self.locked, self.total = lobby.host, lobby.locked, lobby.total
        self.settings, self.proven, self.teams = lobby.settings, lobby.proven, lobby.teams or []
        self.owner, self.cohosts, self.awaited = lobby.owner, lobby.cohosts, lobby.awaited
        self.waiting_for, self.auto_start_at = lobby.waiting_for, lobby.auto_start_at
        self.allowance, self.lopsided = lobby.allowance, lobby.lopsided

    def _take_rows(self, rows: list[Player]) -> None:
        self.players = rows


def _never_changes() -> None:
    raise SkippyError("a match that was only looked at never changes: join or watch it")
