"""Where a tournament's events are stored."""

from engine.tournament import Event, Tournament, fold
from engine.tournament.events import EVENT_TYPES
from race_server.runtime.event_log import EventCodec, EventLog

_CODEC = EventCodec[Event]("tournament", EVENT_TYPES)
TOURNAMENT_LOG = EventLog[Tournament, Event]("tournament", _CODEC.encode, _CODEC.decode, fold)
