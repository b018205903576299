"""What older logs and records mean by the fields that they lack. No entry here ever changes."""

from engine.race.events import Created, Origin
from engine.race.settings import MatchPolicy, Settings, day_ends_at, milliseconds
from engine.schema import Upcast


def policy_from_origin(created: Created) -> MatchPolicy:
    """Version 1 stored no policy: the origin's kind stood for one."""
    match created.origin.kind:
        case "daily":
            midnight = day_ends_at(created.at)
            opens_at = midnight + milliseconds(21 * 60)
            return MatchPolicy(solo=True, lobby_closes_at=midnight, sealed_until=opens_at)
        case "quick":
            return MatchPolicy(starts_with=2, unseats_absent=True)
        case "ghost":
            return MatchPolicy(always_private=True)
    return MatchPolicy()


UPCASTS = (Upcast(Created, "policy", policy_from_origin),)

# How many leading fields are written even at their defaults, as in every stored log and record.
ALWAYS_WRITTEN: dict[type, int] = {Settings: 7, Origin: 2}
