"""Where a match's events are stored, and how they are read back into its state."""

from engine.race import Event, Race, fold
from race_server.matches.match_codec import MatchCodec
from race_server.runtime.event_log import EventLog

_CODEC = MatchCodec()
encode, decode = _CODEC.encode, _CODEC.decode

MATCH_LOG: EventLog[Race, Event] = EventLog("match", encode, decode, fold)
MATCH_LOGS, log_name = MATCH_LOG.prefix, MATCH_LOG.name

folded, damage = MATCH_LOG.folded, MATCH_LOG.damage
read_page, read_pages, load_race = MATCH_LOG.read_page, MATCH_LOG.read_pages, MATCH_LOG.load
