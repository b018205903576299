"""Turns a tournament's state into the protocol's structs. None of them holds a deal's seed."""

from functools import lru_cache

from engine.tournament import Heat, Tournament
from engine.tournament.draw import rounds_needed
from engine.tournament.places import places
from race_server.matches.views import settings_of
from race_server.protocol import tournament as protocol

_rounds_needed = lru_cache(maxsize=256)(rounds_needed)


class Directions:
    """Says where each viewer is to be now. It is made once for all viewers of one state."""

    def __init__(self, state: Tournament) -> None:
        self.state = state
        opened = [heat for heat in state.heats_in_hand if heat.match]
        self._heats = {x: heat for heat in opened for x in heat.players if x not in state.gone}
        # Heats of bots alone are over in a moment.
        lasting = (heat for x, heat in self._heats.items() if not state.entrants[x].level)
        self._featured = next((heat.match for heat in lasting), None)

    def to(self, viewer: str | None) -> protocol.TournamentChanged:
        state, own = self.state, self._heats.get(viewer or "")
        where = (own.match, own.starts_by, None) if own else (None, None, self._featured)
        return protocol.TournamentChanged(
            state.code, state.length, state.phase, len(_rounds_shown(state)), *where
        )


def tournament_state(state: Tournament, viewer: str | None, now: int) -> protocol.TournamentState:
    terms, where, field = state.terms, Directions(state).to(viewer), set(state.field)
    return protocol.TournamentState(
        tournament=state.code,
        title=terms.title,
        owner=state.owner,
        owner_name=state.created.name,
        phase=state.phase,
        now=now,
        version=state.length,
        starts_at=state.began_at or terms.starts_at,
        heat_size=terms.heat_size,
        advance=terms.advance,
        pause=terms.pause,
        settings=settings_of(terms.settings),
        announce=terms.announce,
        paused=state.paused and not state.finish,
        cancelled=state.cancelled,
        entrants=[
            protocol.TournamentEntrant(
                x, who.name, who.level, who.seed or None, _status(state, x, field)
            )
            for x, who in state.entrants.items()
        ],
        rounds=[list(map(_heat, heats)) for heats in _rounds_shown(state)],
        rounds_planned=_rounds_planned(state),
        standings=[protocol.TournamentPlace(*place) for place in places(state)],
        match=where.match,
        starts_by=where.starts_by,
        watch=where.watch,
    )


def own_tournament(state: Tournament, viewer: str) -> protocol.OwnTournament:
    heat, starts_at = state.heat_of(viewer), state.began_at or state.terms.starts_at
    match = heat.match if heat else None
    return protocol.OwnTournament(
        state.code, state.terms.title, state.phase, starts_at, len(state.entrants), match
    )


def _rounds_shown(state: Tournament) -> tuple[tuple[Heat, ...], ...]:
    """A round shows once its heats have their matches."""
    is_open = any(heat.match for heat in state.latest_round) or state.sealed
    return state.rounds if is_open else state.rounds[:-1]


def _rounds_planned(state: Tournament) -> int:
    if state.finish:
        return len(_rounds_shown(state))
    coming = sum(len(x.advanced) if x.is_over else x.advance for x in state.latest_round)
    players = coming if state.rounds else len(state.entrants)
    return len(state.rounds) + _rounds_needed(players, state.terms.heat_size, state.terms.advance)


def _status(state: Tournament, player: str, field: set[str]) -> str:
    if player in state.gone:
        return "removed" if player in state.removed else "withdrawn"
    return "in" if player in field else "out"


def _heat(heat: Heat) -> protocol.Heat:
    return protocol.Heat(
        match=heat.match,
        players=list(heat.players),
        advance=heat.advance,
        advanced=list(heat.advanced),
        order=list(heat.order or ()),
        over=heat.is_over,
        bye=heat.is_bye,
        starts_by=heat.starts_by,
    )
