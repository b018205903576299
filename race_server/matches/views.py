"""Turns a match's state into the protocol's structs. `engine.race.view` says who may see what."""

from collections.abc import Iterable
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple

from msgspec import UNSET
from msgspec.structs import asdict, replace

from engine.game import commitment
from engine.game.moves import ALL_MOVES
from engine.party.events import Said as PartySaid
from engine.race import Race, Seat, outcome, placed, view, waiting
from engine.race import settings as race_settings
from engine.race.decide.play import undo_refusal
from engine.race.events import Said
from engine.race.form import form_of
from engine.race.handicaps import was_lopsided
from engine.race.scoring.standings import ended, team_standings, uncounted
from engine.race.state import MatchInfo
from race_server.protocol import pushes
from race_server.protocol.replies import MatchState
from race_server.protocol.state import (
    Ahead,
    Allowance,
    Awaited,
    Board,
    ChatLine,
    Origin,
    Outcome,
    Player,
    Sentence,
    Settings,
    TeamRow,
    Teams,
)

ROWS_SHOWN = 128
CHAT_LINES_SHOWN = 50
_AWAITED_SHOWN = 16

_move_text = {move: str(move) for move in ALL_MOVES}.__getitem__
_placed = lru_cache(maxsize=1)(placed)
_was_lopsided = lru_cache(maxsize=1)(was_lopsided)
_outcome = lru_cache(maxsize=1)(outcome)


class Position(NamedTuple):
    """A seat as its own player sees it."""

    n: int
    board: Board | None
    gestures: list[list[str]]
    can_undo: bool


def match_state(
    race: Race,
    seen: view.Sight,
    now: int,
    spectators: int,
    party_chat: Iterable[PartySaid] = (),
    order: list[tuple[int, Seat]] | None = None,
) -> MatchState:
    """A match's state without the fields that depend on its party, which the caller fills in.

    `order` is `placed(race)`, for a caller who has it already.
    """
    info, order, viewer = race.info, order or _placed(race), seen.viewer
    shown = order[:ROWS_SHOWN]
    shown[-1:] = [each for each in order[ROWS_SHOWN:] if each[1].who.player == viewer] or shown[-1:]
    own_chat = info.chat if seen.inside else info.public_chat
    chat = [*map(chat_line, own_chat.since(max(0, len(own_chat) - CHAT_LINES_SHOWN)))]
    chat += map(chat_line, party_chat)
    result = finished(race, now) if info.finish else None
    as_in_lobby = replace(lobby(race), players=rows(info, shown))
    if result:
        players = _with_results(race, as_in_lobby.players)
        as_in_lobby = replace(as_in_lobby, players=players, lopsided=result.lopsided)
    return MatchState(
        **asdict(as_in_lobby),
        phase=info.phase,
        now=now,
        commitment=commitment(info.deal.seed),
        seed_chosen=info.seed_chosen,
        origin=Origin(*seen.origin(info.origin)),
        starts_at=None if info.finish and not info.started else info.starts_at,
        ends_at=info.ends_at,
        chat=chat[-CHAT_LINES_SHOWN:],
        rematch=None,
        party=None,
        tournament=None,
        posted_in=None,
        idle_at=waiting.idle_at(race),
        won_at=info.won_at,
        may=[],
        may_for={},
        stand_in=None,
        next_race=None,
        delayed_until=None,
        spectators=spectators,
        standings=result.standings if result else UNSET,
        seed=(None if seen.deal else info.deal.seed) if result else UNSET,
        par=result.par if result else UNSET,
        reason=result.reason if result else UNSET,
        outcome=result.outcome if result else UNSET,
    )


def lobby(race: Race) -> pushes.Lobby:
    """Without rows, which depend on the receiver."""
    info = race.info
    return pushes.Lobby(
        match=info.match,
        players=[],
        total=len(race.seats),
        host=info.host,
        locked=is_locked(info),
        settings=settings_of(info.settings),
        proven=info.proven,
        owner=info.owner,
        cohosts=info.hosts[1:],
        waiting_for=tuple(waiting.waiting_for(race)[:_AWAITED_SHOWN]),
        auto_start_at=waiting.auto_start_at(race),
        allowance=_allowance(info),
        lopsided=info.lopsided and info.phase == "lobby",
        awaited=_awaited(info),
        teams=teams(race),
    )


def _allowance(info: MatchInfo) -> Allowance | None:
    return Allowance(*info.allowance) if info.allowance else None


def _awaited(info: MatchInfo) -> list[Awaited]:
    players = info.awaited[:ROWS_SHOWN] if info.phase == "lobby" else ()
    return [Awaited(player, info.teams.get(player)) for player in players]


def progress(race: Race) -> pushes.Progress:
    """Without rows, which depend on the receiver."""
    info = race.info
    idle_at, won_at = waiting.idle_at(race) or UNSET, info.won_at or UNSET
    return pushes.Progress(
        info.match, [], True, len(race.seats), info.ends_at, idle_at, teams(race), won_at
    )


def finished(race: Race, now: int) -> pushes.Finished:
    info = race.info
    assert info.finish is not None
    return pushes.Finished(
        match=info.match,
        standings=_standings(race),
        seed=None if view.sight(race, None, now).deal else info.deal.seed,
        par=info.par,
        reason=info.finish.reason,
        started=info.started,
        outcome=Outcome.of(_outcome(race)),
        lopsided=_was_lopsided(race),
        teams=teams(race),
    )


@lru_cache(maxsize=1)
def _standings(race: Race) -> list[Player]:
    return _with_results(race, rows(race.info, _placed(race)))


def _with_results(race: Race, players: list[Player]) -> list[Player]:
    told, left_out = _outcome(race), uncounted(race)
    winners = set(told.winners)
    return [
        replace(
            row,
            won=row.player in winners,
            uncounted=row.player in left_out,
            result=Sentence.of(told.results[row.player]),
        )
        for row in players
    ]


def teams(race: Race) -> Teams:
    info = race.info
    if info.settings.teams is None:
        return UNSET
    winners = _outcome(race).winning_teams if info.finish else ()
    standings = info.finish.teams if info.finish else team_standings(race)
    return [TeamRow(*row, row.team in winners, _mean_goal(race, row.team)) for row in standings]


def _mean_goal(race: Race, team: int) -> float:
    info = race.info
    if not info.goals:
        return info.settings.goal
    counted = info.seat_numbers.keys() - uncounted(race)
    return round(fmean([info.goal_of(x) for x in counted if info.teams[x] == team]), 1)


def is_locked(info: MatchInfo) -> bool:
    """Whether a newcomer would get no seat. A heat has seats only for those drawn in it."""
    return info.locked or info.policy.is_heat or (info.settings.ranked and info.phase == "racing")


def settings_of(chosen: race_settings.Settings) -> Settings:
    return Settings(*(_whole(getattr(chosen, name)) for name in Settings.__struct_fields__))


def _whole(value: Any) -> Any:
    """A whole number of seconds goes out as 5, not 5.0, so that clients can print it as it is."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def rows(info: MatchInfo, seats: Iterable[tuple[int, Seat]]) -> list[Player]:
    return [row(info, place, seat) for place, seat in seats]


def row(info: MatchInfo, place: int, seat: Seat) -> Player:
    player, name, kind, level, script = seat.who
    # By position, which takes half the time: a large race makes thousands of rows a second.
    return Player(
        player,
        name,
        kind,
        level,
        script is not None or player in info.ready,
        script is not None or player in info.sessions,
        seat.status,
        seat.run.board.home,
        seat.run.moves,
        place,
        seat.time,
        seat.goal,
        seat.penalty,
        ended(seat, info.finish.reason if info.finish else None),
        False,
        info.teams.get(player),
        False,
        None,
        player in info.hints_for,
        seat.number in info.helped,
        *form_of(info, seat),
    )


def rows_of(race: Race, seats: Iterable[Seat]) -> list[Player]:
    places = {seat.number: place for place, seat in _placed(race)}
    return rows(race.info, ((places[seat.number], seat) for seat in seats))


def chat_line(line: Said | PartySaid) -> ChatLine:
    return ChatLine(line.player, line.name, line.text, line.at)


def opening(race: Race) -> Board | None:
    return Board.of(race.info.deal.board) if race.info.started else None


def own_position(race: Race, seat: Seat) -> Position:
    return Position(
        n=seat.run.n,
        board=Board.of(seat.run.board) if race.info.started else None,
        gestures=[list(map(_move_text, gesture)) for gesture in seat.run.gestures],
        can_undo=seat.status == "racing" and undo_refusal(race, seat) is None,
    )


def cards_ahead(race: Race, stock: int) -> Ahead:
    """The next cards of a racer who has `stock` left, so that a draw needs no round trip."""
    cards = view.cards_ahead(race, stock)
    return UNSET if cards is None else [*cards]


def action(race: Race, seat: Seat, n: int) -> pushes.Action:
    """A seat's action number `n`, as spectators get it."""
    taken = seat.run.actions[n - 1]
    player, at = seat.who.player, (race.info.starts_at or 0) + taken.at
    if taken.undone_to:
        return pushes.Action(player, n, at, board=Board.of(taken.undone_to))
    return pushes.Action(player, n, at, moves=list(map(_move_text, taken.moves)), drawn=taken.drawn)
