"""Turns a tournament's state into the protocol's structs. None of them holds a deal's seed."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import count
from typing import NamedTuple, Self

from msgspec.structs import replace

from engine.tournament import Heat, Tournament, progress, results, rounds
from engine.tournament.places import places
from engine.tournament.rights import Rights
from race_server.club.entries import erased_name
from race_server.matches.views import settings_of
from race_server.protocol import tournament as protocol
from race_server.protocol.state import Outcome, Sentence
from race_server.runtime.topics import Subscriber
from race_server.support.limits import Limits

_VERSIONS_PER_EVENT = 10_000
_RESULTS = {fate: Sentence.of(sentence) for fate, sentence in results.RESULTS.items()}


class Viewer(NamedTuple):
    """A viewer who came by an `overlay_code` is never told the tournament's code, an invite."""

    player: str
    may_send: Callable[[str], bool]
    may_be_a_stranger: bool
    now: int
    limits: Limits
    overlay_code: str | None = None

    @classmethod
    def of(cls, who: Subscriber, now: int, limits: Limits, overlay_code: str | None) -> Self:
        return cls(who.player, who.may_send, who.may_be_a_stranger, now, limits, overlay_code)

    def rights(self, state: Tournament) -> Rights:
        return Rights(state, self.player, self.now, self.limits.race)

    def allowed(self, requests: Iterable[str]) -> list[str]:
        return [] if self.overlay_code else list(filter(self.may_send, requests))


def _version_of(state: Tournament) -> int:
    """An erasure changes a name and adds no event, so the log's length alone would miss it."""
    names = {x: who.name for x, who in state.entrants.items()} | {state.owner: state.owner_name}
    erased = sum(name == erased_name(player) for player, name in names.items())
    return state.length * _VERSIONS_PER_EVENT + erased


class Views:
    """What viewers are shown of one state. All that they have in common is worked out once."""

    def __init__(self, state: Tournament) -> None:
        self.state = state
        self._version = _version_of(state)
        self._field = frozenset(state.field)
        self._fates = results.fates(state)
        self._rounds = rounds.rounds_shown(state)
        opened = (heat for heat in state.open_heats if heat.match)
        self._own_heats = {x: heat for heat in opened for x in state.remaining(heat)}
        featured = rounds.featured_heat(state)
        self._featured = featured.match if featured else None
        self._may_by_role: dict[tuple[bool, ...], list[str]] = {}

    def news(self, viewer: Viewer) -> protocol.TournamentChanged:
        state, own = self.state, self._own_heats.get(viewer.player)
        fate = self._fates.get(viewer.player)
        return protocol.TournamentChanged(
            tournament=viewer.overlay_code or state.code,
            version=self._version,
            phase=state.phase,
            round=len(self._rounds),
            match=own.match if own else None,
            starts_by=own.starts_by if own else None,
            watch=None if own else self._featured,
            title=state.terms.title,
            starts_at=state.began_at or state.terms.starts_at,
            standing=Sentence.of(progress.standing_of(state, fate, own)) if fate else None,
            may=viewer.allowed(self._may(viewer)),
        )

    def whole(self, viewer: Viewer, *, must_race: bool) -> protocol.TournamentState:
        state, news, rights = self.state, self.news(viewer), viewer.rights(self.state)
        aims = {}
        if viewer.player == state.owner:
            aims = {x: viewer.allowed(rights.may_for(x)) for x in state.entrants}

        def personal(heat: Heat, shown: protocol.Heat) -> protocol.Heat:
            may = viewer.allowed(rights.may_in(heat, must_race=must_race))
            return replace(shown, may=may, verdict=self._verdict(heat, viewer.player))

        return replace(
            self.common,
            tournament=news.tournament,
            now=viewer.now,
            rounds=[
                list(map(personal, heats, shown))
                for heats, shown in zip(self._rounds, self.common.rounds, strict=True)
            ],
            match=news.match,
            starts_by=news.starts_by,
            watch=news.watch,
            standing=news.standing,
            may=news.may,
            may_for={player: may for player, may in aims.items() if may},
        )

    @cached_property
    def common(self) -> protocol.TournamentState:
        """The state without anything that depends on the viewer."""
        state, terms = self.state, self.state.terms
        planned, outcome = rounds.heats_planned(state), results.outcome(state)
        result_of = {player: _RESULTS[fate] for player, fate in self._fates.items()}
        if outcome:
            result_of = {player: Sentence.of(each) for player, each in outcome.results.items()}
        return protocol.TournamentState(
            tournament=state.code,
            title=terms.title,
            owner=state.owner,
            owner_name=state.owner_name,
            phase=state.phase,
            now=state.at,
            version=self._version,
            starts_at=state.began_at or terms.starts_at,
            edited_at=state.edited_at,
            heat_size=terms.heat_size,
            advance=terms.advance,
            pause=terms.pause,
            settings=settings_of(terms.settings),
            announce=terms.announce,
            paused=state.paused and not state.finish,
            on_hold=state.is_on_hold,
            cancelled=state.cancelled,
            entrants=[
                protocol.TournamentEntrant(
                    x, who.name, who.level, who.seed or None, self._status(x), result_of[x]
                )
                for x, who in state.entrants.items()
            ],
            rounds=[self._round(number, heats) for number, heats in enumerate(self._rounds, 1)],
            rounds_planned=len(planned),
            round_names=[
                Sentence.of(rounds.round_name(state, number, heats))
                for number, heats in enumerate(planned, 1)
            ],
            set_aside=sorted(state.voided | state.set_aside),
            format=Sentence.of(progress.format_of(terms)),
            stage=Sentence.of(progress.stage_of(state)),
            outcome=Outcome.of(outcome) if outcome else None,
            standings=[protocol.TournamentPlace(*x, result_of[x.player]) for x in places(state)],
            match=None,
            starts_by=None,
            watch=self._featured,
            standing=None,
            may=[],
            may_for={},
        )

    def _may(self, viewer: Viewer) -> list[str]:
        """All who have the same role may do the same, so a crowd shares the work."""
        state, player = self.state, viewer.player
        groups = (state.owner,), state.entrants, self._field, state.removed
        role = tuple(player in group for group in groups)
        if role not in self._may_by_role:
            self._may_by_role[role] = [*viewer.rights(state).may(), "report"]
        is_new = viewer.may_be_a_stranger and player != state.owner and player not in state.removed
        return self._may_by_role[role] + ["ask_recognition"] * is_new

    def _status(self, player: str) -> str:
        if player in self.state.gone:
            return "withdrawn" if self._fates[player] == "withdrew" else "removed"
        return "in" if player in self._field else "out"

    def _round(self, number: int, heats: tuple[Heat, ...]) -> list[protocol.Heat]:
        state, raced = self.state, count(1)
        names = (
            rounds.heat_name(state, number, len(heats), None if x.is_bye else next(raced))
            for x in heats
        )
        return [self._heat(x, Sentence.of(name)) for x, name in zip(heats, names, strict=True)]

    def _heat(self, heat: Heat, name: Sentence) -> protocol.Heat:
        state, outcome = self.state, results.heat_outcome(self.state, heat)
        return protocol.Heat(
            match=heat.match,
            players=list(heat.players),
            advance=heat.advance,
            advanced=list(heat.advanced),
            order=list(heat.order or ()),
            over=heat.is_over,
            bye=heat.is_bye,
            starts_by=heat.starts_by,
            starts_at=heat.starts_at,
            ended_at=heat.ended_at,
            name=name,
            status=rounds.heat_status(state, heat),
            final=heat.is_final,
            sealed=heat.match in state.sealed,
            stake=Sentence.of(progress.stake_of(heat)),
            outcome=Outcome.of(outcome) if outcome else None,
            results={x: _RESULTS[results.fate_in(state, heat, x)] for x in heat.players},
            verdict=None,
            may=[],
        )

    def _verdict(self, heat: Heat, player: str) -> Sentence | None:
        """What a heat meant for this player. One who has left since is not told they advance."""
        state = self.state
        if player not in heat.players or not (heat.is_over or state.finish):
            return None
        left = results.departure(state, player) if player in heat.advanced else None
        return Sentence.of(results.VERDICTS[left or results.fate_in(state, heat, player)])


def own_tournament(state: Tournament, viewer: str) -> protocol.OwnTournament:
    heat, starts_at = state.heat_of(viewer), state.began_at or state.terms.starts_at
    where = (heat.match, heat.starts_by) if heat else (None, None)
    return protocol.OwnTournament(
        state.code, state.terms.title, state.phase, starts_at, len(state.entrants), *where
    )
